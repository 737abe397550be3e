// Stands in for libcuda.so.1, with one buffer that it reports as being on the device.
char deviceMemory[8];

int cuPointerGetAttributes(unsigned count, const int* attributes, void** values, const char* pointer)
{
    if (count != 1 || attributes[0] != 2)
        return 1;
    *(unsigned*)values[0] = pointer == deviceMemory ? 2 : 0;
    return 0;
}
