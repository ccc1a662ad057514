! Fortran's conversions to integers run on a device. Its way to read the
! floating-point flags keeps a file's loops off it.
!
! RUN: %flang -O2 -g -cpp %s -o %t.serial
! RUN: %flang -O2 -g -cpp %spwave -mllvm -spwave-options=offload %s -o %t.spwave
! RUN: %on-devices | FileCheck %s
! CHECK: calls=1 device=1
!
! RUN: %flang -O2 -cpp -DFLAGS %spwave -mllvm -spwave-options=offload -Rpass-missed=offload \
! RUN:   -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=FLAGS
! FLAGS: loop stays on the CPU: its file reads the floating-point flags

subroutine convert(n, x, k)
  integer :: n, i, k(n)
  real(8) :: x(n)
  do i = 1, n
    k(i) = int(x(i)) + 3 * nint(x(i)) + 5 * floor(x(i)) + 7 * ceiling(anint(x(i)) / 3)
  end do
end subroutine

program main
#ifdef FLAGS
  use ieee_exceptions
  logical :: raised
#endif
  integer, parameter :: n = 5000
  integer :: i, k(n)
  real(8) :: x(n)
  x = [(i / 4d0 - 600, i = 1, n)]
  call convert(n, x, k)
  print '(20i7)', k
#ifdef FLAGS
  call ieee_get_flag(ieee_inexact, raised)
  print *, raised
#endif
end program
