//===- RuntimeTest.c - The runtime's C API --------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expect.h"

static const VyreStatus invalid = VyreErrorInvalidArgument;

static void testDevice(const char *kind, const char *artifact) {
  VyreDeviceOptions options = {.kind = kind, .check = true};
  VyreDevice device;
  EXPECT_OK(vyreDeviceOpen(&options, &device));
  EXPECT(strcmp(vyreDeviceKind(device), kind) == 0);
  VyreModule module;
  EXPECT_OK(vyreModuleRead(device, artifact, &module));
  VyreBuffer counts, alias;
  EXPECT_OK(vyreBufferAllocate(device, VyreI32, 4, &counts));
  EXPECT(vyreBufferSize(counts) == 4);
  EXPECT_OK(vyreBufferAdopt(device, VyreI32, vyreBufferAddress(counts) + 8, 2,
                            &alias));
  vyreDeviceDestroy(device);

  uint32_t values[] = {2, 0, 2, 3}, found[4], hundred = 100;
  VyreArgument arguments[] = {
      {"values", VyreArgumentArray, VyreI32, {.array = values}, 4},
      {"counts", VyreArgumentBuffer, VyreI32, {.buffer = counts}, 0}};
  VyreLaunchOptions shape = {.grid = {3, 1, 1}};
  EXPECT_OK(vyreBufferUpload(alias, &hundred, 1, 1));
  vyreBufferDestroy(alias);
  EXPECT_OK(vyreLaunch(module, "histogram", arguments, 2, NULL));
  EXPECT_OK(vyreLaunch(module, "histogram", arguments, 2, &shape));
  EXPECT_OK(vyreBufferDownload(counts, found, 4, 0));
  EXPECT(found[0] == 2 && found[1] == 0 && found[2] == 4 && found[3] == 102);

  EXPECT_ERROR(vyreBufferDownload(counts, found, 2, 3), invalid,
               "cannot copy 2 elements at offset 3 of a buffer of 4");
  EXPECT_ERROR(vyreLaunch(module, "other", arguments, 2, NULL), invalid,
               "no program is named 'other'");
  EXPECT_ERROR(vyreLaunch(module, "histogram", NULL, 2, NULL), invalid,
               "expected 2 arguments, found null");
  values[1] = 9;
  EXPECT_ERROR(vyreLaunch(module, "histogram", arguments, 2, NULL),
               VyreErrorFault, "index 9, length 4");
  arguments[1].value.buffer = NULL;
  EXPECT_ERROR(vyreLaunch(module, "histogram", arguments, 2, NULL), invalid,
               "argument 'counts': the buffer is null");
  arguments[1] = arguments[0];
  arguments[1].name = "counts";
  EXPECT_ERROR(vyreLaunch(module, "histogram", arguments, 2, NULL), invalid,
               "it overlaps argument 'values'");
  void *unusable[] = {(char *)found + 1, NULL};
  for (int i = 0; i < 2; ++i) {
    arguments[1].value.array = unusable[i];
    arguments[1].size = 3;
    EXPECT_ERROR(vyreLaunch(module, "histogram", arguments, 2, NULL), invalid,
                 "a multiple of 4 other than 0");
  }
  vyreModuleDestroy(module);
  vyreBufferDestroy(counts);
}

static void testQueue(const char *kind, const char *artifact) {
  VyreDeviceOptions options = {.kind = kind, .check = true};
  VyreDevice device;
  VyreModule module;
  VyreBuffer input, counts;
  VyreQueue queue;
  EXPECT_OK(vyreDeviceOpen(&options, &device));
  EXPECT(strcmp(vyreDeviceWhyNoGpu(device), "") == 0);
  EXPECT_OK(vyreModuleRead(device, artifact, &module));
  EXPECT_OK(vyreBufferAllocate(device, VyreI32, 1, &input));
  EXPECT_OK(vyreBufferAllocate(device, VyreI32, 4, &counts));
  EXPECT_OK(vyreQueueCreate(device, &queue));
  vyreDeviceDestroy(device);
  VyreArgument arguments[] = {
      {"values", VyreArgumentBuffer, VyreI32, {.buffer = input}, 0},
      {"counts", VyreArgumentBuffer, VyreI32, {.buffer = counts}, 0}};

  // The third launch faults, and the fourth must not run.
  uint32_t values[] = {2, 2, 9, 0}, found[4];
  for (int i = 0; i < 4; ++i) {
    uint32_t value = values[i];
    vyreQueueUpload(queue, input, &value, 1, 0);
    vyreQueueLaunch(queue, module, "histogram", arguments, 2, NULL);
  }
  vyreQueueDownload(queue, counts, found, 4, 0);
  vyreQueueDownload(queue, counts, found, 2, 3);
  EXPECT_ERROR(vyreQueueWait(queue), VyreErrorFault, "index 9, length 4");
  EXPECT(found[0] == 0 && found[2] == 2);

  VyreArgument array[] = {
      {"values", VyreArgumentArray, VyreI32, {.array = values}, 1},
      arguments[1]};
  vyreQueueLaunch(queue, module, "histogram", array, 2, NULL);
  EXPECT_ERROR(vyreQueueWait(queue), invalid, "takes no array");
  vyreQueueZero(NULL, counts);
  EXPECT_ERROR(vyreQueueWait(NULL), invalid, "the queue is null");

  vyreQueueZero(queue, counts);
  vyreQueueLaunch(queue, module, "histogram", arguments, 2, NULL);
  vyreQueueDownload(queue, counts, found, 4, 0);
  vyreModuleDestroy(module);
  vyreBufferDestroy(input);
  vyreBufferDestroy(counts);
  EXPECT_OK(vyreQueueWait(queue));
  EXPECT(found[0] == 1 && found[2] == 0);
  vyreQueueDestroy(queue);
}

static void testRefusals(void) {
  VyreDevice device;
  VyreDeviceOptions options = {.kind = "cpu", .adoptsStream = true};
  EXPECT_ERROR(vyreDeviceOpen(&options, &device), invalid,
               "only cuda can adopt a stream");
  EXPECT(device == NULL);

  options.adoptsStream = false;
  EXPECT_OK(vyreDeviceOpen(&options, &device));
  vyreSetDefaultDevice(device);
  vyreDeviceDestroy(device);
  EXPECT(strcmp(vyreDeviceKind(NULL), "cpu") == 0);
  VyreModule module;
  EXPECT_ERROR(vyreModuleLoad(NULL, "text", 4, &module), VyreErrorBadInput,
               "the artifact");
  EXPECT_ERROR(vyreLaunch(module, "p", NULL, 0, NULL), invalid,
               "the module is null");
  VyreBuffer buffer;
  EXPECT_ERROR(vyreBufferAdopt(NULL, VyreI64, 12, 1, &buffer), invalid,
               "a multiple of 8");
  EXPECT_ERROR(vyreBufferAllocate(NULL, VyreI8, (size_t)1 << 32, &buffer),
               invalid, "at most 4294967295 elements");
  vyreSetDefaultDevice(NULL);
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  testDevice("cpu", argv[1]);
  testDevice("sim", argv[1]);
  testQueue("cpu", argv[1]);
  testQueue("sim", argv[1]);
  testRefusals();
  return 0;
}
