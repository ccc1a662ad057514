! A failed attempt to model a subscript replaces the facts of each block. The pass must
! keep no reference to them, which glibc shows by overwriting what is freed.
!
! RUN: env GLIBC_TUNABLES=glibc.malloc.tcache_count=0 MALLOC_PERTURB_=165 \
! RUN:   %flang -O2 --config=%build-tree/share/spwave/spwave-lto.cfg %s -o %t
! RUN: %t

subroutine damp(n, x)
  real(8) :: x(n)
  k = n / 10000
  do i = 1, 10000
    j = maxloc(sin(x((i - 1) * k + 1:i * k)), 1)
    x((i - 1) * k + j) = x((i - 1) * k + j) * 0.9d0
  end do
end subroutine
program main
  real(8), allocatable :: x(:)
  n = 100000 * (1 + command_argument_count())
  allocate(x(n))
  call random_number(x)
  call damp(n, x)
  print *, x(7)
end
