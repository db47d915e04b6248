// What vendors' names mean, with the near misses that must mean nothing.
#include "base/words.h"
#include "read/vocabulary/terms.h"
#include "read/vocabulary/vocabulary.h"

#include "support/testing.h"

#define ASSERT_TRAITS(kind, traits, ...)                                                           \
    assert_traits(kind, traits, (const char *const[]){__VA_ARGS__, NULL})

static void assert_traits(enum span_kind kind, uint32_t traits, const char *const *names) {
    for (; *names; names++) {
        uint32_t found = vocabulary_traits(text_of(*names), kind);
        if (found != traits) {
            fail_msg("%s has the traits %#x, not %#x", *names, found, traits);
        }
    }
}

TEST(communication_is_known_in_any_library) {
    ASSERT_TRAITS(
        SPAN_KERNEL, TRAIT_COMMUNICATES, "ncclDevKernel_Generic(ncclDevKernelArgsStorage<4096ul>)",
        "_Z30ncclDevKernel_AllGather_RING_LL24ncclDevKernelArgsStorageILm4096EE",
        "rcclGenericKernel<1, false>(Args)", "mscclKernel_Sum_half_Simple(Comm*)",
        "void mscclpp::executionKernel<half>(int)", "void genericKernel<2>(ncclDevComm*)",
        "void (anonymous namespace)::multimem_all_reduce_kernel<c10::BFloat16, 16>(T*)",
        "void (anonymous namespace)::two_shot_all_reduce_kernel_inplace<float, 16, 8>(T**)",
        "c10d::symmetric_memory::barrier_kernel(unsigned int**, int)",
        "void flashinfer::trtllm_allreduce_fusion::allreduce_fusion_kernel_oneshot_lamport<1>(P)",
        "void vllm::cross_device_reduce_1stage<half, 2>(RankData*)",
        "_ZN5aiter26cross_device_reduce_2stageIDF16bLi8EEEvPNS_8RankDataE",
        "void tensorrt_llm::kernels::oneShotAllReduceKernel<half, 8>(Params)",
        "void tensorrt_llm::kernels::moeA2ADispatchKernel<8>(int)",
        "void nvshmemi_proxy_rma_entrypoint_blocking(void*)",
        "void barrier_on_stream_kernel_threadgroup<1>(int, int)",
        "void deep_ep::intranode::notify_dispatch<8>(int const*)",
        "_ZN7deep_ep12internode_ll7combineILi7168EEEvPv", "void dpsk::ep::internode::combine<4>()",
        "_ZN4dpsk2ep9internode8dispatchEv");
    ASSERT_TRAITS(SPAN_KERNEL, TRAIT_COMMUNICATES | TRAIT_SENDS | TRAIT_RECEIVES,
                  "ncclKernel_SendRecv_RING_SIMPLE_Sum_int8_t(ncclDevComm*)");
}

TEST(computation_is_not_communication) {
    ASSERT_TRAITS(SPAN_KERNEL, 0, "AsyncClearBuffers", "srcClampKernel", "small_reduce_kernel",
                  "void at::native::reduce_kernel<512, 1, ReduceOp<float>>(ReduceOp<float>)",
                  "void at::native::vectorized_gather_kernel<16, long>(char*)",
                  "void at::native::_scatter_gather_elementwise_kernel<128, 8, ReduceAdd>(int)",
                  "void deep_gemm::fp8_gemm_kernel<128>(int)", "deep_epilogue",
                  "void flashinfer::BatchDecodeWithPagedKVCacheKernel<1>(Params)",
                  "void softmax<AllReduce<4>>(float*)", "triton_poi_fused_add_all_reduce_3",
                  "_finalize_matmul_scatter_bf16");
}

TEST(calls_that_block_are_waits) {
    ASSERT_TRAITS(SPAN_RUNTIME_CALL, TRAIT_WAITS_FOR_DEVICE, "cudaStreamSynchronize_v3020",
                  "cuCtxSynchronize", "hipEventSynchronize", "cudaFree", "cudaFreeHost",
                  "cuMemFree_v2", "hipFree", "urEventWait", "zeEventHostSynchronize", "clFinish");
    ASSERT_TRAITS(SPAN_RUNTIME_CALL, TRAIT_WAITS_FOR_DEVICE | TRAIT_REQUESTS_COPY, "cudaMemcpy",
                  "cudaMemcpy2D_v3020", "cuMemcpyDtoH_v2", "hipMemcpyWithStream");
    ASSERT_TRAITS(SPAN_RUNTIME_CALL, TRAIT_REQUESTS_COPY, "cudaMemcpyAsync_v3020",
                  "cudaMemcpy2DAsync", "cuMemcpyHtoDAsync_v2", "urEnqueueUSMMemcpy");
    ASSERT_TRAITS(SPAN_RUNTIME_CALL, 0, "cudaFreeAsync", "cuMemFreeAsync", "cudaStreamWaitEvent",
                  "urEnqueueEventsWait", "cudaGraphAddMemcpyNode", "cudaStreamIsCapturing",
                  "cudaLaunchHostFunc", "cuKernelGetName", "cudaMemsetAsync");
    ASSERT_TRAITS(SPAN_RUNTIME_CALL, TRAIT_POLLS_DEVICE, "cudaEventQuery_v3020", "hipStreamQuery");
}

TEST(launches_are_known) {
    ASSERT_TRAITS(SPAN_RUNTIME_CALL, TRAIT_LAUNCHES_KERNEL, "cudaLaunchKernelExC",
                  "cuLaunchKernelEx", "hipExtModuleLaunchKernel", "cudaLaunchCooperativeKernel",
                  "urEnqueueKernelLaunch", "clEnqueueNDRangeKernel");
    ASSERT_TRAITS(SPAN_RUNTIME_CALL, TRAIT_LAUNCHES_GRAPH, "cudaGraphLaunch_v10000");
    ASSERT_TRAITS(SPAN_RUNTIME_CALL, TRAIT_BEGINS_CAPTURE, "cudaStreamBeginCaptureToGraph");
    ASSERT_TRAITS(SPAN_RUNTIME_CALL, TRAIT_ENDS_CAPTURE, "hipStreamEndCapture");
}

TEST(threads_communicate_only_in_calls_that_wait) {
    ASSERT_TRAITS(SPAN_ANNOTATION, TRAIT_HOST_COLLECTIVE, "gloo:all_reduce", "MPI_Alltoallv");
    ASSERT_TRAITS(SPAN_ANNOTATION, TRAIT_SENDS, "gloo:send", "MPI_Send", "MPI_Ssend");
    ASSERT_TRAITS(SPAN_ANNOTATION, TRAIT_RECEIVES, "gloo:recv", "MPI_Recv");
    ASSERT_TRAITS(SPAN_ANNOTATION, 0, "nccl:send 0->1", "c10d::send", "MPI_Isend", "MPI_Iallreduce",
                  "MPI_Send_init", "send");
}

TEST(operations_and_peers_are_read_from_names) {
    assert_int_equal(vocabulary_operation(TEXT("nccl:all_to_all")), OPERATION_SHARES);
    assert_int_equal(vocabulary_operation(TEXT("_reduce_scatter_base")), OPERATION_SHARES);
    assert_int_equal(vocabulary_operation(TEXT("allreduce_coalesced")), OPERATION_ALL_REDUCE);
    assert_int_equal(vocabulary_operation(TEXT("nccl:recv 1<-0")), OPERATION_RECEIVE);
    assert_int_equal(vocabulary_operation(TEXT("SendRecv")), OPERATION_EXCHANGE);
    assert_int_equal(vocabulary_operation(TEXT("record_param_comms")), OPERATION_UNKNOWN);
    struct text inputs = TEXT("[\"\", \"\", \"12\", \"0\"]");
    assert_int_equal(vocabulary_peer(TEXT("c10d::send"), inputs), 12);
    assert_true(vocabulary_peer(TEXT("c10d::recv_any_source_"), inputs) == UNKNOWN);
}

TEST(a_term_is_found_wherever_a_plain_search_finds_it) {
    static const char *const phrases[] = {"ab", "ab c", "a b", "bc*", "c2a", "a"};
    static const char letters[] = "abcABC2_ \x80";
    uint32_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        char bytes[8];
        for (size_t index = 0; index < sizeof bytes; index++) {
            seed = seed * 1664525 + 1013904223;
            bytes[index] = letters[(seed >> 16) % (sizeof letters - 1)];
        }
        struct text name = {bytes, (size_t)round % (sizeof bytes + 1)};
        for (size_t index = 0; index < COUNT_OF(phrases); index++) {
            struct term term = {.phrase = phrases[index], .place = ANYWHERE, .meaning = 1};
            assert_int_equal(terms_look_up(&term, 1, name), words_contain(name, phrases[index]));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(communication_is_known_in_any_library),
        cmocka_unit_test(computation_is_not_communication),
        cmocka_unit_test(calls_that_block_are_waits),
        cmocka_unit_test(launches_are_known),
        cmocka_unit_test(a_term_is_found_wherever_a_plain_search_finds_it),
        cmocka_unit_test(threads_communicate_only_in_calls_that_wait),
        cmocka_unit_test(operations_and_peers_are_read_from_names),
    };
    return RUN_TESTS(tests);
}
