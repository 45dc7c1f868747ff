/* The codes with which a failed execution makes its run invalid. */
#ifndef RUNNER_REASONS_H
#define RUNNER_REASONS_H

#define REASON_FAILED "failed"
#define REASON_TIMEOUT "timeout"
#define REASON_WRONG_RESULT "wrong_result"
#define REASON_FALLBACK "fallback"

#endif
