!===- ssor.f90 -------------------------------------------------------------===!
!
! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
!
!===------------------------------------------------------------------------===!
!
! Solves the 7-point Laplacian on a cube by conjugate gradients, preconditioned
! by symmetric successive over-relaxation (SSOR).
!
!===------------------------------------------------------------------------===!

module sparse
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none
  private
  public :: dp, csr_matrix, make_grid, multiply, forward_sweep, backward_sweep

  ! Row i occupies positions row_start(i) to row_start(i + 1) - 1 of col and
  ! val, with ascending columns. Its diagonal entry is at position diag(i).
  type :: csr_matrix
    integer :: n = 0
    integer, allocatable :: row_start(:), col(:), diag(:)
    real(dp), allocatable :: val(:)
  end type csr_matrix

contains

  ! Builds the Laplacian on a side x side x side grid in natural order, with
  ! Dirichlet boundaries.
  subroutine make_grid(side, a)
    integer, intent(in) :: side
    type(csr_matrix), intent(out) :: a
    integer :: x, y, z, row, next, nonzeros

    a%n = side**3
    nonzeros = 7*side**3 - 6*side**2
    allocate (a%row_start(a%n + 1), a%diag(a%n))
    allocate (a%col(nonzeros), a%val(nonzeros))

    row = 0
    next = 1
    do z = 1, side
      do y = 1, side
        do x = 1, side
          row = row + 1
          a%row_start(row) = next
          if (z > 1) call append(row - side**2, -1.0_dp)
          if (y > 1) call append(row - side, -1.0_dp)
          if (x > 1) call append(row - 1, -1.0_dp)
          a%diag(row) = next
          call append(row, 6.0_dp)
          if (x < side) call append(row + 1, -1.0_dp)
          if (y < side) call append(row + side, -1.0_dp)
          if (z < side) call append(row + side**2, -1.0_dp)
        end do
      end do
    end do
    a%row_start(a%n + 1) = next

  contains

    subroutine append(column, entry)
      integer, intent(in) :: column
      real(dp), intent(in) :: entry

      a%col(next) = column
      a%val(next) = entry
      next = next + 1
    end subroutine append

  end subroutine make_grid

  ! Computes y = A x.
  subroutine multiply(a, x, y)
    type(csr_matrix), intent(in) :: a
    real(dp), intent(in) :: x(:)
    real(dp), intent(out) :: y(:)
    real(dp) :: s
    integer :: i, k

    do i = 1, a%n
      s = 0
      do k = a%row_start(i), a%row_start(i + 1) - 1
        s = s + a%val(k)*x(a%col(k))
      end do
      y(i) = s
    end do
  end subroutine multiply

  ! Solves (D/omega + L) z = r, where A = L + D + U.
  subroutine forward_sweep(a, omega, r, z)
    type(csr_matrix), intent(in) :: a
    real(dp), intent(in) :: omega, r(:)
    real(dp), intent(out) :: z(:)
    real(dp) :: s
    integer :: i, k

    do i = 1, a%n
      s = r(i)
      do k = a%row_start(i), a%diag(i) - 1
        s = s - a%val(k)*z(a%col(k))
      end do
      z(i) = omega*s/a%val(a%diag(i))
    end do
  end subroutine forward_sweep

  ! Overwrites z with inv(D/omega + U) (D/omega) z. After forward_sweep, that
  ! completes the SSOR preconditioner up to a constant factor, which conjugate
  ! gradients ignore.
  subroutine backward_sweep(a, omega, z)
    type(csr_matrix), intent(in) :: a
    real(dp), intent(in) :: omega
    real(dp), intent(inout) :: z(:)
    real(dp) :: s
    integer :: i, k

    do i = a%n, 1, -1
      s = 0
      do k = a%diag(i) + 1, a%row_start(i + 1) - 1
        s = s + a%val(k)*z(a%col(k))
      end do
      z(i) = z(i) - omega*s/a%val(a%diag(i))
    end do
  end subroutine backward_sweep

end module sparse

module solver
  use sparse
  implicit none
  private
  public :: solve, relative_residual

  real(dp), parameter :: omega = 1.5_dp, tolerance = 1e-10_dp
  integer, parameter :: max_iterations = 5000

contains

  ! Solves A x = b from x = 0, for a positive definite A and a nonzero b.
  subroutine solve(a, b, x, iterations, converged)
    type(csr_matrix), intent(in) :: a
    real(dp), intent(in) :: b(:)
    real(dp), intent(out) :: x(:)
    integer, intent(out) :: iterations
    logical, intent(out) :: converged
    real(dp), allocatable :: r(:), z(:), p(:), q(:)
    real(dp) :: alpha, rho, previous_rho, goal

    allocate (r(a%n), z(a%n), p(a%n), q(a%n))
    x = 0
    r = b
    p = 0
    previous_rho = 1
    goal = tolerance**2*dot_product(b, b)
    iterations = 0
    converged = .false.
    do while (.not. converged .and. iterations < max_iterations)
      iterations = iterations + 1
      call forward_sweep(a, omega, r, z)
      call backward_sweep(a, omega, z)

      rho = dot_product(r, z)
      p = z + (rho/previous_rho)*p
      previous_rho = rho

      call multiply(a, p, q)
      alpha = rho/dot_product(p, q)
      x = x + alpha*p
      r = r - alpha*q
      converged = dot_product(r, r) <= goal
    end do
  end subroutine solve

  ! Returns |b - A x| / |b| in the Euclidean norm.
  real(dp) function relative_residual(a, x, b)
    type(csr_matrix), intent(in) :: a
    real(dp), intent(in) :: x(:), b(:)
    real(dp), allocatable :: r(:)

    allocate (r(a%n))
    call multiply(a, x, r)
    r = b - r
    relative_residual = norm2(r)/norm2(b)
  end function relative_residual

end module solver

program ssor
  use, intrinsic :: iso_fortran_env, only: error_unit, int8, int64
  use sparse
  use solver
  implicit none

  integer, parameter :: default_side = 70, max_side = 256
  character(*), parameter :: usage = 'usage: ssor [--grid N]'

  call solve_and_report(requested_side())

contains

  subroutine solve_and_report(side)
    integer, intent(in) :: side
    type(csr_matrix) :: a
    real(dp), allocatable :: x(:), b(:)
    integer(int64) :: start, finish, rate
    integer :: i, iterations
    logical :: converged

    call make_grid(side, a)
    print '(a, i0)', 'rows ', a%n
    print '(a, i0)', 'nonzeros ', size(a%val)

    allocate (x(a%n), b(a%n))
    do i = 1, a%n
      x(i) = 1 + mod(i - 1, 7)/8.0_dp
    end do
    call multiply(a, x, b)

    call system_clock(start, rate)
    call solve(a, b, x, iterations, converged)
    call system_clock(finish)

    print '(a, i0)', 'iterations ', iterations
    call print_real('residual', '(es20.3)', relative_residual(a, x, b))
    print '(2a)', 'checksum ', checksum(x)
    call print_real('seconds', '(f20.6)', real(finish - start, dp)/rate)
    if (.not. converged) then
      write (error_unit, '(a)') 'ssor: did not converge'
      stop 1, quiet=.true.
    end if
  end subroutine solve_and_report

  ! Reads the command line. Stops after --help or a bad argument.
  integer function requested_side() result(side)
    character(:), allocatable :: text
    character(60) :: need
    integer :: i, status

    do i = 1, command_argument_count()
      text = argument(i)
      if (text == '--help' .or. text == '-h') call help()
    end do

    side = default_side
    if (command_argument_count() == 0) return
    if (argument(1) /= '--grid') &
      call usage_error("unknown argument '"//argument(1)//"'")

    write (need, '(a, i0)') '--grid needs an integer from 1 to ', max_side
    text = argument(2)
    if (len(text) == 0) call usage_error(trim(need))
    read (text, *, iostat=status) side
    if (status /= 0 .or. verify(text, '0123456789') /= 0) side = 0
    if (side < 1 .or. side > max_side) &
      call usage_error(trim(need)//", not '"//text//"'")
    if (command_argument_count() > 2) &
      call usage_error("unexpected argument '"//argument(3)//"'")
  end function requested_side

  ! Returns command-line argument i, which is empty if there is none.
  function argument(i) result(text)
    integer, intent(in) :: i
    character(:), allocatable :: text
    integer :: length

    call get_command_argument(i, length=length)
    allocate (character(length) :: text)
    if (length > 0) call get_command_argument(i, text(:))
  end function argument

  subroutine help()
    print '(a)', usage, '', &
      'Solves the 7-point Laplacian by conjugate gradients with SSOR.', ''
    print '(2(a, i0), a)', &
      '  --grid N  use an N x N x N grid, for N from 1 to ', max_side, &
      ' (default ', default_side, ')'
    print '(a)', '  --help    print this text'
    stop
  end subroutine help

  subroutine usage_error(cause)
    character(*), intent(in) :: cause

    write (error_unit, '(a)') 'ssor: '//cause, usage
    stop 2, quiet=.true.
  end subroutine usage_error

  subroutine print_real(key, edit, x)
    character(*), intent(in) :: key, edit
    real(dp), intent(in) :: x
    character(20) :: text

    write (text, edit) x
    print '(a, 1x, a)', key, trim(adjustl(lower_case(text)))
  end subroutine print_real

  ! Returns the 64-bit FNV-1a hash of the bytes of x, in hexadecimal. Integers
  ! must not overflow, so the hash is kept as two 32-bit halves while it is
  ! multiplied by the prime 2**40 + 435.
  character(16) function checksum(x)
    real(dp), intent(in) :: x(:)
    integer(int64), parameter :: half = 2_int64**32
    integer(int64) :: high, low
    integer(int8) :: bytes(8)
    integer :: i, k

    high = int(z'cbf29ce4', int64)
    low = int(z'84222325', int64)
    do i = 1, size(x)
      bytes = transfer(x(i), bytes)
      do k = 1, size(bytes)
        low = ieor(low, iand(int(bytes(k), int64), 255_int64))
        high = mod(435*high + 256*low + 435*low/half, half)
        low = mod(435*low, half)
      end do
    end do
    write (checksum, '(2z8.8)') high, low
    checksum = lower_case(checksum)
  end function checksum

  function lower_case(text) result(lower)
    character(*), intent(in) :: text
    character(len(text)) :: lower
    integer :: i

    lower = text
    do i = 1, len(text)
      if (lge(text(i:i), 'A') .and. lle(text(i:i), 'Z')) &
        lower(i:i) = achar(iachar(text(i:i)) - iachar('A') + iachar('a'))
    end do
  end function lower_case

end program ssor
