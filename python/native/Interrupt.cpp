//===- Interrupt.cpp - Ctrl-C ends a launch on the CPU --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "python/native/Support.h"

#include "python/native/Interrupt.h"

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <pthread.h>
#include <unistd.h>

namespace vyre::python {

/// It is ignored by default, so one that comes late does no harm.
constexpr int stopSignal = SIGURG;

namespace {
/// A thread that is in a share.
struct alignas(128) Runner {
  std::atomic<pthread_t> thread = 0;
  std::atomic<sigjmp_buf *> exit = nullptr;
};
} // namespace

/// As many as a CPU device may have threads.
static Runner runners[1024];
static std::atomic<bool> fired = false;
static struct sigaction ownInterrupt, ownStop;

static void leaveShare(int) {
  // It may have been meant for an earlier launch.
  if (!fired)
    return;
  for (Runner &runner : runners)
    if (runner.thread == pthread_self())
      if (sigjmp_buf *exit = runner.exit.exchange(nullptr))
        siglongjmp(*exit, 1);
}

static void stopRunners(int signal, siginfo_t *info, void *context) {
  int savedErrno = errno;
  if (ownInterrupt.sa_flags & SA_SIGINFO)
    ownInterrupt.sa_sigaction(signal, info, context);
  else if (ownInterrupt.sa_handler != SIG_DFL &&
           ownInterrupt.sa_handler != SIG_IGN)
    ownInterrupt.sa_handler(signal);
  if (!fired.exchange(true)) {
    struct sigaction action = {};
    action.sa_handler = leaveShare;
    // The jump restores no mask, so the handler must not change it.
    action.sa_flags = SA_NODEFER | SA_RESTART;
    sigaction(stopSignal, &action, &ownStop);
    for (Runner &runner : runners)
      if (pthread_t thread = runner.thread)
        pthread_kill(thread, stopSignal);
  }
  errno = savedErrno;
}

bool InterruptWatch::isWanted() {
  static PyObject *signals = own(PyImport_ImportModule("_signal")).release();
  static PyObject *getHandler =
      own(PyObject_GetAttrString(signals, "getsignal")).release();
  static PyObject *raiser =
      own(PyObject_GetAttrString(signals, "default_int_handler")).release();
  // Python runs handlers only in the main thread, which a fork may change.
  static thread_local std::pair<unsigned, bool> isMain(-1, false);
  if (isMain.first != countForks())
    isMain = {countForks(), gettid() == getpid()};
  return isMain.second &&
         own(PyObject_CallFunction(getHandler, "i", SIGINT)).get() == raiser;
}

bool InterruptWatch::hasFired() { return fired; }

InterruptWatch::InterruptWatch() {
  fired = false;
  struct sigaction action = {};
  action.sa_sigaction = stopRunners;
  action.sa_flags = SA_SIGINFO;
  // The thread that gets SIGINT must tell the others before it jumps.
  sigaddset(&action.sa_mask, stopSignal);
  sigaction(SIGINT, &action, &ownInterrupt);
}

InterruptWatch::~InterruptWatch() {
  sigaction(SIGINT, &ownInterrupt, nullptr);
  if (fired)
    sigaction(stopSignal, &ownStop, nullptr);
}

bool runInterruptibly(const std::function<void()> &share) {
  // This also has the loader allocate the module's thread-local memory now. In
  // the barrier, a jump could leave that half done.
  static thread_local size_t slot = 0;
  for (pthread_t nobody = 0;
       !runners[slot].thread.compare_exchange_strong(nobody, pthread_self());
       nobody = 0)
    slot = (slot + 1) % std::size(runners);

  sigjmp_buf exit;
  volatile bool hasEnded = false;
  if (sigsetjmp(exit, /*savemask=*/0) == 0) {
    runners[slot].exit = &exit;
    if (!fired) {
      share();
      hasEnded = true;
    }
    runners[slot].exit = nullptr;
  }
  runners[slot].thread = 0;
  return hasEnded;
}

} // namespace vyre::python
