! OpenACC constructs with known counts, as in constructs.c. The tests know the line of the loop.
program constructs
    implicit none
    real(8) :: field(1000)
    integer :: step, i

    field = 0
    !$acc data copy(field)
    do step = 1, 4
        !$acc parallel loop present(field) ! line 10
        do i = 1, 1000
            field(i) = field(i) + 1
        end do
        if (mod(step, 2) == 0) then
            !$acc update host(field)
        end if
    end do
    !$acc end data
    print '(i0)', int(field(1000))
end program
