// Kernels and copies with known counts on two queues. It prints what a tool could disturb, and then the length of its
// last kernel as OpenCL gives it. It ends with 77 if there is no device.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>

enum { items = 1024 };
static float values[items];

static const char* source = "kernel void add(global float* a) { a[get_global_id(0)] += 1; }";

int main(void)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS
        || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        return 77;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue plain = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_command_queue timed = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "add", NULL);
    cl_mem first = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof values, NULL, NULL);
    cl_mem second = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof values, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &first);

    const size_t global = items;
    const size_t local = 64;
    const float zero = 0;
    cl_event event = NULL;
    clEnqueueFillBuffer(plain, second, &zero, sizeof zero, 0, sizeof values, 0, NULL, NULL);
    clEnqueueWriteBuffer(plain, first, CL_FALSE, 0, sizeof values, values, 0, NULL, &event);
    for (int i = 0; i < 5; ++i)
        clEnqueueNDRangeKernel(plain, kernel, 1, NULL, &global, &local, 0, NULL, NULL); // line 37
    clEnqueueCopyBuffer(plain, first, second, 0, 0, sizeof values / 2, 0, NULL, NULL);
    clEnqueueReadBuffer(plain, second, CL_TRUE, 0, sizeof values / 4, values, 0, NULL, NULL);
    const cl_int refused = clEnqueueReadBuffer(plain, second, CL_TRUE, 1, sizeof values, values, 0, NULL, NULL);
    clFinish(plain);

    cl_command_queue_properties properties = 0;
    cl_ulong times[2] = {0, 0};
    clGetCommandQueueInfo(plain, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    printf("%g %d %d %d\n", values[0], refused, (int)properties,
           clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof times[0], times, NULL));

    // It only polls for this one, so nothing but the exit collects it.
    clEnqueueNDRangeKernel(timed, kernel, 1, NULL, &global, &local, 0, NULL, &event);
    clFlush(timed);
    for (cl_int status = CL_QUEUED; status > CL_COMPLETE;)
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof times[0], &times[0], NULL);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof times[1], &times[1], NULL);
    printf("%lu\n", (unsigned long)(times[1] - times[0]));
    return 0;
}
