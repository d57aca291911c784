// A program's .launch and .print lines, as the host of a device.
#ifndef LIB_SCRIPT_H
#define LIB_SCRIPT_H

#include "vm/device.h"

typedef struct ScriptHost ScriptHost;

// Loads the program and becomes the device's driver. NULL, with errors, if the program does not
// fit the machine or one of its launches cannot run.
ScriptHost *script_start(Pool *pool, Device *device, const Program *program,
                         Diagnostics *diagnostics);

// Of a launch that has begun. The last may be unfinished, and is counted up to now.
LaunchStatistics script_launch_statistics(const ScriptHost *script, size_t launch);
// False, with a code of 0, until the program has called the runtime library's exit().
bool script_exit_code(const ScriptHost *script, int32_t *code);
// The same for any module of a device.
bool module_exit_code(const Device *device, const Module *module, int32_t *code);
// Adds the line that a .print gives.
void module_format_slice(const Device *device, const Module *module, const Slice *slice,
                         Text *text);

#endif
