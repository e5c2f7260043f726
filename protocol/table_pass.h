/* One pass over table.def: expands the macros that the includer has defined, skips the rest, and
 * undefines them all. It is meant to be included many times. */

#ifndef CHOICES
#define CHOICES(...)
#endif
#ifndef RECORD
#define RECORD(...)
#endif
#ifndef COMMAND
#define COMMAND(...)
#endif

#include "protocol/table.def"

#undef CHOICE
#undef CHOICES
#undef FIELD
#undef RECORD
#undef COMMAND
