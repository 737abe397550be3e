! Saves an array for `warpline compare --values`, when the program runs under `warpline record --values`. Otherwise it
! does nothing. Compile this file with the program; there is no library to link.
!
!     use warpline
!     call warpline_check("field", field, WARPLINE_DOUBLE, size(field))
module warpline
    use, intrinsic :: iso_c_binding
    implicit none
    private
    public :: warpline_check

    integer(c_int), parameter, public :: WARPLINE_FLOAT = 1, WARPLINE_DOUBLE = 2
    integer(c_int), parameter, public :: WARPLINE_COMPLEX_FLOAT = 3, WARPLINE_COMPLEX_DOUBLE = 4
    integer(c_int), parameter, public :: WARPLINE_INT8 = 5, WARPLINE_INT16 = 6, WARPLINE_INT32 = 7, WARPLINE_INT64 = 8
    integer(c_int), parameter, public :: WARPLINE_UINT8 = 9, WARPLINE_UINT16 = 10
    integer(c_int), parameter, public :: WARPLINE_UINT32 = 11, WARPLINE_UINT64 = 12

    interface warpline_check
        module procedure warpline_check_32, warpline_check_64
    end interface

    ! check.h says why the collector is found this way.
    integer(c_int), parameter :: query = int(z'57504331', c_int)

    interface
        integer(c_long) function fpathconf(file, what) bind(c)
            import
            integer(c_int), value :: file, what
        end function
    end interface

    abstract interface
        subroutine entry_point(name, data, type, count) bind(c)
            import
            character(kind=c_char), intent(in) :: name(*)
            type(c_ptr), value :: data
            integer(c_int), value :: type
            integer(c_size_t), value :: count
        end subroutine
    end interface

contains

    subroutine warpline_check_64(name, data, type, count)
        character(*), intent(in) :: name
        type(*), dimension(..), contiguous, target, intent(in) :: data
        integer(c_int), intent(in) :: type
        integer(c_int64_t), intent(in) :: count
        procedure(entry_point), pointer :: save
        integer(c_long) :: entry

        entry = fpathconf(-1_c_int, query)
        if (entry <= 0) return
        call c_f_procpointer(transfer(entry, c_null_funptr), save)
        call save(trim(name) // c_null_char, c_loc(data), type, int(count, c_size_t))
    end subroutine

    subroutine warpline_check_32(name, data, type, count)
        character(*), intent(in) :: name
        type(*), dimension(..), contiguous, target, intent(in) :: data
        integer(c_int), intent(in) :: type
        integer(c_int32_t), intent(in) :: count

        call warpline_check_64(name, data, type, int(count, c_int64_t))
    end subroutine
end module
