! Automatic arrays, array temporaries and a work array in a common block.
!
! RUN: %flang -O2 -g %s -o %t.serial
! RUN: %flang -O2 -g %spwave %s -o %t.spwave
! RUN: %compare-by-line | FileCheck %s

subroutine mirror(m, row)
  integer :: m, j
  real(8) :: row(m), work(m)
  do j = 1, m
    work(j) = row(j) / 3
  end do
  do j = 1, m
    row(j) = row(j) + work(m + 1 - j)
  end do
end subroutine

subroutine automatic(n, m, a)
  integer :: n, m, i
  real(8) :: a(m, n)
  ! CHECK: temporaries.f90:[[@LINE+1]]: scheduled
  do i = 1, n
    call mirror(m, a(1, i))
  end do
end subroutine

subroutine reversed(n, m, a)
  integer :: n, m, i
  real(8) :: a(m, n)
  ! CHECK: temporaries.f90:[[@LINE+1]]: scheduled
  do i = 1, n
    a(:, i) = a(m:1:-1, i) / 3 + a(:, i)
  end do
end subroutine

subroutine in_common(n, m, a)
  integer :: n, m, i, j
  real(8) :: a(m, n), flux(64), scale
  common /work/ scale, flux
  ! CHECK: temporaries.f90:[[@LINE+1]]: scheduled
  do i = 1, n
    do j = 1, m
      flux(j) = scale * a(j, i)
    end do
    do j = 2, m - 1
      a(j, i) = a(j, i) + (flux(j + 1) - flux(j - 1))
    end do
  end do
end subroutine

program main
  integer :: i, n
  real(8) :: a(2500), flux(64), scale
  common /work/ scale, flux
  n = 50 - command_argument_count()
  a = [(1 + mod(i * 37, 101) / 101d0, i = 1, 2500)]
  flux = 0
  scale = 0.1d0 * n
  call automatic(n, n, a)
  call reversed(n, n, a)
  call in_common(n, n, a)
  print '(z16)', a, flux
end program
