program main
  implicit none
  integer :: i, indices(1000)
  real(8) :: x(1000) = 1
  indices = [(mod(i * i, 1000) + 1, i = 1, 1000)]
  call scatter(1000, indices, x)
  print '(z16)', x
end program

subroutine scatter(n, indices, x)
  implicit none
  integer :: n, i, indices(n)
  real(8) :: x(n)
  do i = 1, n
    x(indices(i)) = x(indices(i)) / 3 + i
  end do
end subroutine
