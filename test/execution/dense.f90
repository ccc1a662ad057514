! A stencil and a vector update over explicit-shape and assumed-shape arrays.
!
! RUN: mkdir -p %t.dir
! DEFINE: %{build} = %flang -O2 -mllvm -inline-threshold=-99999 -module-dir %t.dir %s
! RUN: %{build} -o %t.serial
! RUN: %{build} -g1 %spwave -o %t.spwave
! RUN: %compare-by-line | FileCheck %s

module dense
  implicit none
contains
  subroutine update(n, a, x, y)
    integer, intent(in) :: n
    real(8), intent(in) :: a, x(n)
    real(8), intent(inout) :: y(n)
    integer :: i
    ! CHECK: dense.f90:[[@LINE+1]]: scheduled
    do i = 1, n
      y(i) = y(i) + a * x(i)
    end do
  end subroutine

  subroutine update_assumed(a, x, y)
    real(8), intent(in) :: a, x(:)
    real(8), intent(inout) :: y(:)
    integer :: i
    ! CHECK: dense.f90:[[@LINE+1]]: scheduled
    do i = 1, size(y)
      y(i) = y(i) + a * x(i)
    end do
  end subroutine

  subroutine update_whole(a, x, y)
    real(8), intent(in) :: a, x(:)
    real(8), intent(inout) :: y(:)
    ! CHECK: dense.f90:[[@LINE+1]]: scheduled
    y = y + a * x
  end subroutine

  subroutine relax(m, n, u)
    integer, intent(in) :: m, n
    real(8), intent(inout) :: u(m, n)
    integer :: i, j
    ! CHECK: dense.f90:[[@LINE+1]]: scheduled
    do j = 2, n - 1
      do i = 2, m - 1
        u(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1)) / 4.1d0
      end do
    end do
  end subroutine

  subroutine relax_assumed(u)
    real(8), intent(inout) :: u(:, :)
    integer :: i, j
    ! CHECK: dense.f90:[[@LINE+1]]: scheduled
    do j = 2, size(u, 2) - 1
      do i = 2, size(u, 1) - 1
        u(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1)) / 4.1d0
      end do
    end do
  end subroutine
end module

program main
  use dense
  implicit none
  real(8) :: x(3001), y(3001), u(67, 45)
  integer :: i
  x = [(1 + mod(37 * i, 101) / 101d0, i = 1, size(x))]
  y = 1 / x
  u = reshape(x, shape(u), pad=y)
  call update(size(x), 0.3d0, x, y)
  call update_assumed(0.3d0, x, y)
  call update_assumed(0.3d0, x(1:1500), y(2::2))
  call update_whole(0.3d0, x, y)
  call relax(size(u, 1), size(u, 2), u)
  call relax_assumed(u)
  call relax_assumed(u(3:60, 2:))
  call relax_assumed(u(::2, :))
  print '(z16)', y, u
end program
