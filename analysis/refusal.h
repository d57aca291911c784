// Tells the user why a device cannot take a module, an allocation or a launch.
#ifndef ANALYSIS_REFUSAL_H
#define ANALYSIS_REFUSAL_H

#include "vm/device.h"

// `what` is the subject of a sentence, in the plural: "the program's globals".
void report_shortage(const Device *device, const Shortage *shortage, const char *what,
                     Diagnostics *diagnostics);

// False, with errors at `place`, unless the launch can run on the device's machine.
bool check_launch(Device *device, const Module *module, const Launch *launch, Place place,
                  Diagnostics *diagnostics);

#endif
