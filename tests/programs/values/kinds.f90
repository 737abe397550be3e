! The same checks as kinds.c, of an array with two dimensions, a section with a stride, and a scalar.
program kinds
    use warpline
    use iso_fortran_env
    implicit none
    real(real64), allocatable :: large(:, :)
    complex(real32) :: pairs(2) = [(1, 2), (3, 4)]
    integer(int32) :: counts(5) = [1, 2, 3, 4, 5]
    integer :: i

    allocate(large(1000, 300))
    do i = 0, 299999
        large(mod(i, 1000) + 1, i / 1000 + 1) = i + 1
    end do
    call warpline_check("large", large, WARPLINE_DOUBLE, size(large, kind=int64))
    call warpline_check("pairs   ", pairs, WARPLINE_COMPLEX_FLOAT, 2)
    call warpline_check("counts", counts(::2), WARPLINE_INT32, 3)
    call warpline_check("huge", huge(0_int64), WARPLINE_INT64, 1)
end program
