! Red-black, periodic and directed sweeps, as Fortran writes them.
!
! RUN: %flang -O2 -g %s -o %t.serial
! RUN: %flang -O2 -g %spwave %s -o %t.spwave
! RUN: %compare | FileCheck %s --implicit-check-not=calls=
!
! Each nest is one call, where an inner loop would be one for each row.
! CHECK-COUNT-5: calls=1 scheduled=1

subroutine red_black(n, colour, a)
  integer :: n, colour, i, j
  real(8) :: a(n, n)
  do i = 2, n - 1
    do j = 2 + mod(i + colour, 2), n - 1, 2
      a(j, i) = (a(j - 1, i) + a(j + 1, i) + a(j, i - 1) + a(j, i + 1)) / 3
    end do
  end do
end subroutine

subroutine periodic(n, a, b)
  integer :: n, i, j
  real(8) :: a(n, n), b(n, n)
  do i = 1, n
    do j = 1, n
      b(j, i) = a(mod(j, n) + 1, i) / a(j, modulo(i - 2, n) + 1)
    end do
  end do
end subroutine

subroutine upwind(first, last, step, a)
  integer :: first, last, step, i, j
  real(8) :: a(50, 50)
  do i = first, last, step
    do j = first, last, step
      a(j, i) = (a(j - step, i) + a(j, i - step)) / 3
    end do
  end do
end subroutine

program main
  integer :: i, n
  real(8) :: a(2500), b(2500)
  n = 50 - command_argument_count()
  a = [(1 + mod(i * 37, 101) / 101d0, i = 1, 2500)]
  call red_black(n, 0, a)
  call red_black(n - 1, 1, a)
  call periodic(n, a, b)
  do i = 0, 1
    call upwind(merge(2, n - 1, i == 0), merge(n - 1, 2, i == 0), sign(1, n - 99 * i), a)
  end do
  print '(z16)', a, b
end program
