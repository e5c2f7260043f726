/* When the process gives freed memory back to the system. */
#pragma once

/* llvmpipe allocates and frees many megabytes in every frame. By default glibc returns them each
 * time, and a third of the frame then goes on page faults. */
void heap_keep_freed_memory(void);

/* Gives back what has been kept. */
void heap_trim(void);
