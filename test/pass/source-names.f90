! Flang's loops are reported at their own lines, and with the names of the source.
!
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: %flang -O2 -g %spwave -Rpass=spwave -Rpass-missed=spwave -fsave-optimization-record \
! RUN:   -c %s -o out.o 2>&1 | FileCheck %s
! RUN: FileCheck %s --check-prefix=RECORD < out.opt.yaml

module solver
  integer :: col(100000)
  interface
    module subroutine adjust(v)
      real(8) :: v
    end subroutine
  end interface
contains
  ! RECORD: y: anti {{.*}} col(
  subroutine follow(n, y)
    real(8) :: y(*)
    do i = 1, n
      y(i) = y(i) + y(col(i))
    end do
  end subroutine

  subroutine nest(n, a)
    real(8) :: a(n, n)
    ! CHECK-DAG: f90:[[#@LINE+2]]:{{.*}} (adjust)
    ! CHECK-DAG: f90:[[#@LINE+2]]:{{.*}} (adjust)
    do j = 1, n
      do i = 1, n
        a(i, j) = 2 * a(i, j)
        call adjust(a(i, j))
      end do
    end do
  end subroutine

  subroutine copy(n, a, row)
    real(8) :: a(n, n)
    real(8), allocatable :: row(:)
    ! CHECK-DAG: f90:[[#@LINE+1]]:{{.*}} it assigns to a whole allocatable array{{.*}} with (:)
    do j = 1, n
      row = a(:, j)
      a(j, j) = 2 * row(1)
    end do
  end subroutine
end module
