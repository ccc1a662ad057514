! Fortran sweeps: descriptors, derived types, sections and labels.
!
! RUN: mkdir -p %t.dir
! DEFINE: %{build} = %flang -O2 -mllvm -inline-threshold=-99999 -module-dir %t.dir %s
! RUN: %{build} -o %t.serial
! RUN: %{build} -g1 %spwave -o %t.spwave
! RUN: %compare-by-line | FileCheck %s

module sparse
  implicit none
  type matrix
    integer :: n
    integer, allocatable :: ptr(:), col(:), diag(:)
    real(8), allocatable :: val(:)
  end type
  type solver
    type(matrix), pointer :: a
    real(8), pointer :: x(:)
    real(8) :: omega, norm
  end type
  type(matrix), target :: g
  real(8), allocatable, target :: u(:)
  real(8) :: residual
contains
  subroutine assumed_shape(ptr, col, val, x)
    integer, intent(in) :: ptr(:), col(:)
    real(8), intent(in) :: val(:)
    real(8), intent(inout) :: x(:)
    integer :: i, k
    real(8) :: s
    ! CHECK: arrays.f90:[[@LINE+1]]: scheduled
    do i = 1, size(x)
      s = 1
      do k = ptr(i), ptr(i + 1) - 1
        s = s - val(k) * x(col(k))
      end do
      x(i) = x(i) + s / 10
    end do
  end subroutine

  subroutine derived_type(a, x)
    type(matrix), intent(in) :: a
    real(8), allocatable, intent(inout) :: x(:)
    integer :: i, k
    ! CHECK: arrays.f90:[[@LINE+1]]: scheduled
    do i = a%n, 1, -1
      do k = a%diag(i) + 1, a%ptr(i + 1) - 1
        x(i) = x(i) - a%val(k) * x(a%col(k))
      end do
      x(i) = x(i) / a%val(a%diag(i))
    end do
  end subroutine

  subroutine module_variables()
    integer :: i, k
    real(8) :: s
    ! CHECK: arrays.f90:[[@LINE+1]]: scheduled
    do i = 1, g%n
      s = 1
      do k = g%ptr(i), g%ptr(i + 1) - 1
        s = s - g%val(k) * u(g%col(k))
      end do
      u(i) = u(i) + s / g%val(g%diag(i))
      residual = max(residual, abs(s))
    end do
  end subroutine

  subroutine pointer_components(this, first, last, step)
    class(solver), intent(inout) :: this
    integer, intent(in) :: first, last, step
    integer :: i, k
    real(8) :: s
    ! CHECK: arrays.f90:[[@LINE+1]]: scheduled
    do i = first, last, step
      s = 1
      do k = this%a%ptr(i), this%a%ptr(i + 1) - 1
        s = s - this%a%val(k) * this%x(this%a%col(k))
      end do
      if (this%a%val(this%a%diag(i)) == 0) then
        write (*, *) 'zero diagonal in row', i
        stop 1
      end if
      this%x(i) = this%x(i) + this%omega * s
      this%norm = this%norm + s**2
    end do
  end subroutine

  subroutine array_sections(a, x)
    type(matrix), intent(in) :: a
    real(8), intent(inout) :: x(a%n)
    integer :: i, p, q
    ! CHECK: arrays.f90:[[@LINE+1]]: scheduled
    do i = 1, a%n
      p = a%ptr(i)
      q = a%diag(i) - 1
      x(i) = x(i) - dot_product(a%val(p:q), x(a%col(p:q)))
      x(i) = x(i) - sum(a%val(p:q) * x(a%col(p:q)))
    end do
  end subroutine

  subroutine automatic_array(a, m, x)
    type(matrix), intent(in) :: a
    integer, intent(in) :: m
    real(8), intent(inout) :: x(m, a%n)
    real(8) :: s(m)
    integer :: i, k
    ! CHECK: arrays.f90:[[@LINE+1]]: scheduled
    do i = 1, a%n
      s = x(:, i)
      do k = a%ptr(i), a%diag(i) - 1
        s = s - a%val(k) * x(:, a%col(k))
      end do
      x(:, i) = s
    end do
  end subroutine

  subroutine fixed_blocks(a, x)
    type(matrix), intent(in) :: a
    real(8), intent(inout) :: x(5, a%n)
    real(8) :: s(5), b(5, 5)
    integer :: i, k
    ! CHECK: arrays.f90:[[@LINE+1]]: scheduled
    do i = 1, a%n
      s = x(:, i)
      do k = a%ptr(i), a%diag(i) - 1
        b = a%val(k) / 9
        s = s - matmul(b, x(:, a%col(k)))
      end do
      x(:, i) = s
    end do
  end subroutine

  subroutine labelled_loops(n, a, ja, ia, idiag, iw, ierr)
    integer :: n, ja(*), ia(*), idiag(*), iw(*), ierr, i, j, jj, jw, k
    real(8) :: a(*), t
    ! CHECK: arrays.f90:[[@LINE+1]]: scheduled
    do 40 i = 1, n
      do 10 j = ia(i), ia(i + 1) - 1
        iw(ja(j)) = j
10    continue
      j = ia(i)
15    k = ja(j)
      if (k .ge. i) goto 25
      t = a(j) * a(idiag(k))
      a(j) = t
      do 20 jj = idiag(k) + 1, ia(k + 1) - 1
        jw = iw(ja(jj))
        if (jw .ne. 0) a(jw) = a(jw) - t * a(jj)
20    continue
      j = j + 1
      if (j .lt. ia(i + 1)) goto 15
25    if (k .ne. i .or. a(j) .eq. 0) goto 50
      a(j) = 1 / a(j)
      do 30 j = ia(i), ia(i + 1) - 1
        iw(ja(j)) = 0
30    continue
40  continue
    ierr = 0
    return
50  ierr = i
  end subroutine
end module

program main
  use sparse
  implicit none
  integer, parameter :: w = 13, n = w * w
  integer :: i, k, p, iw(n) = 0
  real(8) :: blocks(5, n)
  type(solver) :: s
  allocate (g%ptr(n + 1), g%diag(n), g%col(9 * n), g%val(9 * n))
  g%n = n
  p = 1
  do i = 1, n
    g%ptr(i) = p
    do k = max(1, i - w), min(n, i + w)
      if (k == i) g%diag(i) = p
      if (k /= i .and. abs(k - i) /= w .and. abs(k - i) /= 2) cycle
      g%col(p) = k
      g%val(p) = merge(9d0, -1 / (1.1d0 + mod(i + k, 7)), k == i)
      p = p + 1
    end do
  end do
  g%ptr(n + 1) = p
  u = [(1d0 / i, i = 1, n)]
  blocks = spread(u, 1, 5)
  s = solver(g, u, 0.1d0, 0)

  call assumed_shape(g%ptr, g%col, g%val, u)
  call assumed_shape(g%ptr, g%col, g%val, blocks(2, n:1:-1))
  call derived_type(g, u)
  call module_variables()
  call pointer_components(s, 1, n, 1)
  call pointer_components(s, n, 1, -1)
  call array_sections(g, u)
  call automatic_array(g, 5, blocks)
  call fixed_blocks(g, blocks)
  call labelled_loops(n, g%val, g%col, g%ptr, g%diag, iw, k)
  print '(8z17)', u, blocks, g%val(:p - 1), residual, s%norm, k
end program
