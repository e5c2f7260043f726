/* The scene thread's loop: it gives clients their turns, and sees their pictures to the end. */
#pragma once

#include "server/net/answer.h"

/* Returns when the exchange is stopped. */
void turns_run(exchange *shared, answerer *with, block_pool *blocks);

/* Once the network thread has ended: frees every job still in a queue. */
void turns_discard(exchange *shared, job_queue *jobs);
