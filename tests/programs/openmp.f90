! Four OpenMP threads share 400000 calls of one subroutine.
subroutine add_one(total)
  integer, intent(inout) :: total
  total = total + 1
end subroutine add_one

program shared_loop
  implicit none
  integer :: i, total
  total = 0
  !$omp parallel do num_threads(4) reduction(+:total)
  do i = 1, 400000
    call add_one(total)
  end do
  if (total /= 400000) stop 1
end program shared_loop
