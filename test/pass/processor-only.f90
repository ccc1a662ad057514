! Flang names only the processor of a function. Its features still say whether
! products are fused.
!
! DEFINE: %{remarks} = %flang -O2 -fpass-plugin=%plugin -Rpass=spwave \
! DEFINE:   -Rpass-missed=spwave --target=x86_64-linux-gnu -S -emit-llvm %s -o %t
! RUN: %{remarks} -march=haswell 2>&1 | FileCheck %s --check-prefix=FUSES
! RUN: %{remarks} -march=sandybridge 2>&1 | FileCheck %s --check-prefix=ROUNDS
! FUSES: loop stays serial: the compiler may fuse
! ROUNDS: loop parallelized

subroutine blend(n, a, b, x, y)
  integer :: n, i
  real(8) :: a, b, x(n), y(n)
  do i = 1, n
    y(i) = a * x(i) + b * y(i)
  end do
end subroutine
