set_tests_properties(cuda_gpu PROPERTIES LABELS gpu)
