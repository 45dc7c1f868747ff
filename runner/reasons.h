/* The codes with which a failed execution makes its run invalid. */
#ifndef RUNNER_REASONS_H
#define RUNNER_REASONS_H

#define REASON_FAILED "failed"
#define REASON_TIMEOUT "timeout"
#define REASON_WRONG_RESULT "wrong_result"
#define REASON_FALLBACK "fallback"
#define REASON_FAIL_ON "fail_on"
#define REASON_EXPECT "expect"
#define REASON_BAD_METRIC "bad_metric"
#define REASON_NO_GPU "no_gpu"
#define REASON_LIMIT "limit"
#define REASON_BUILD_FAILED "build_failed"

#endif
