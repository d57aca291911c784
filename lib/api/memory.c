// Allocating a device's memory, and copying to and from it.
#include "lib/api/device.h"

#include "analysis/describe.h"
#include "analysis/refusal.h"

#include <inttypes.h>
#include <string.h>

_Static_assert((int)SIMT_IN_DRAM == HOME_DRAM && (int)SIMT_IN_HOST == HOME_HOST &&
                   (int)SIMT_IN_PEER == HOME_PEER,
               "a SimtHome is a Home");

static SimtStatus allocate(SimtDevice *device, Request *request) {
    if (request->number >= HOME_COUNT)
        return device_misuse(device, "%d is not a SimtHome", (int)request->number);
    if (request->size == 0)
        return SIMT_OK;
    Shortage shortage;
    request->answer.number = device_allocate(device->device, request->size, (Home)request->number,
                                             request->name ? request->name : "", &shortage);
    if (request->answer.number != 0)
        return SIMT_OK;
    report_shortage(device->device, &shortage, "with this allocation, the device's memory would",
                    &device->diagnostics);
    return SIMT_LIMIT;
}

SimtStatus simt_allocate(SimtDevice *device, size_t bytes, SimtHome home, const char *name,
                         SimtAddress *address) {
    Request request = {allocate, .needs_idle = true, .size = bytes, .number = home, .name = name};
    SimtStatus status = request_make(device, &request);
    GIVE(address, request.answer.number);
    return status;
}

static void note_address(SimtDevice *device, Request *request, uint64_t address) {
    Text place = {.pool = request->scratch};
    if (address > UINT32_MAX)
        text_add(&place, "outside the 32 bits in which all memory lies");
    else
        describe_global_address(device_memory(device->device), (uint32_t)address, &place);
    diag_note(&device->diagnostics, NO_SPAN, "address 0x%08" PRIx64 " is %s", address, place.bytes);
}

static SimtStatus deallocate(SimtDevice *device, Request *request) {
    uint64_t address = request->handle;
    if (address == 0 ||
        (address <= UINT32_MAX && device_deallocate(device->device, (uint32_t)address)))
        return SIMT_OK;
    device_misuse(device, "no allocation starts at address 0x%08" PRIx64, address);
    note_address(device, request, address);
    return SIMT_BAD_USAGE;
}

SimtStatus simt_deallocate(SimtDevice *device, SimtAddress address) {
    return request_make(device, &(Request){deallocate, .needs_idle = true, .handle = address});
}

static bool is_mapped(const SimtDevice *device, uint64_t address, uint64_t bytes) {
    return address <= UINT32_MAX && device_bytes(device->device, (uint32_t)address, bytes);
}

// False, with an error, unless both sides of the copy are good.
static bool can_copy(SimtDevice *device, Request *request, const void *host) {
    uint64_t address = request->handle, bytes = request->size;
    if (!host) {
        device_misuse(device, "the host's side of the copy is NULL");
        return false;
    }
    if (is_mapped(device, address, bytes))
        return true;
    device_misuse(device, "out-of-bounds copy of %" PRIu64 " byte%s at address 0x%08" PRIx64, bytes,
                  plural(bytes), address);
    note_address(device, request, address);
    return false;
}

static SimtStatus copy_in(SimtDevice *device, Request *request) {
    if (request->size == 0)
        return SIMT_OK;
    if (!can_copy(device, request, request->in))
        return SIMT_BAD_USAGE;
    memcpy(device_bytes_to_write(device->device, (uint32_t)request->handle, request->size),
           request->in, request->size);
    return SIMT_OK;
}

SimtStatus simt_copy_in(SimtDevice *device, SimtAddress to, const void *from, size_t bytes) {
    return request_make(
        device, &(Request){copy_in, .needs_idle = true, .handle = to, .size = bytes, .in = from});
}

static SimtStatus copy_out(SimtDevice *device, Request *request) {
    if (request->size == 0)
        return SIMT_OK;
    if (!can_copy(device, request, request->out))
        return SIMT_BAD_USAGE;
    memcpy(request->out, device_bytes(device->device, (uint32_t)request->handle, request->size),
           request->size);
    return SIMT_OK;
}

SimtStatus simt_copy_out(SimtDevice *device, void *to, SimtAddress from, size_t bytes) {
    return request_make(
        device, &(Request){copy_out, .needs_idle = true, .handle = from, .size = bytes, .out = to});
}
