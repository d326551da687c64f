#include "libmcount/unwind/bytes.h"

enum { PE_ABSPTR, PE_ULEB, PE_UDATA2, PE_UDATA4, PE_UDATA8, PE_SLEB = 9 };
enum { PE_SDATA2 = 10, PE_SDATA4, PE_SDATA8, PE_FORMAT = 0x0f, PE_PCREL = 0x10, PE_BASE = 0x70 };

struct bytes bytes_from(struct bytes whole, uintptr_t address)
{
    bool is_within = !whole.failed && address >= whole.next && address <= whole.end;
    return is_within ? (struct bytes){address, whole.end, false} : (struct bytes){0, 0, true};
}

struct bytes bytes_part(struct bytes *bytes, uint64_t size)
{
    if (bytes->failed || size > bytes->end - bytes->next) {
        bytes->failed = true;
        return (struct bytes){0, 0, true};
    }
    bytes->next += (uintptr_t)size;
    return (struct bytes){bytes->next - (uintptr_t)size, bytes->next, false};
}

uint64_t bytes_unsigned(struct bytes *bytes, size_t size)
{
    struct bytes part = bytes_part(bytes, size);
    uint64_t value = 0;
    for (uintptr_t at = part.end; at > part.next; at--)
        value = value << 8 | *(const unsigned char *)(at - 1);
    return value;
}

static int64_t extend_sign(uint64_t value, size_t bits)
{
    uint64_t sign = bits < 64 ? UINT64_C(1) << (bits - 1) : 0;
    return (int64_t)((value ^ sign) - sign);
}

int64_t bytes_signed(struct bytes *bytes, size_t size)
{
    return extend_sign(bytes_unsigned(bytes, size), 8 * size);
}

static uint64_t read_leb(struct bytes *bytes, size_t *bits)
{
    uint64_t value = 0;
    for (uint64_t byte = 0x80; (byte & 0x80) && *bits < 64; *bits += 7) {
        byte = bytes_unsigned(bytes, 1);
        value |= (byte & 0x7f) << *bits;
    }
    return value;
}

uint64_t bytes_uleb(struct bytes *bytes)
{
    size_t bits = 0;
    return read_leb(bytes, &bits);
}

int64_t bytes_sleb(struct bytes *bytes)
{
    size_t bits = 0;
    uint64_t value = read_leb(bytes, &bits);
    return extend_sign(value, bits);
}

uintptr_t bytes_pointer(struct bytes *bytes, unsigned encoding)
{
    uintptr_t base = (encoding & PE_BASE) == PE_PCREL ? bytes->next : 0;
    bytes->failed |= (encoding & PE_BASE) > PE_PCREL;
    switch (encoding & PE_FORMAT) {
    case PE_ABSPTR: return base + (uintptr_t)bytes_unsigned(bytes, sizeof(uintptr_t));
    case PE_ULEB: return base + (uintptr_t)bytes_uleb(bytes);
    case PE_SLEB: return base + (uintptr_t)bytes_sleb(bytes);
    case PE_UDATA2: return base + (uintptr_t)bytes_unsigned(bytes, 2);
    case PE_UDATA4: return base + (uintptr_t)bytes_unsigned(bytes, 4);
    case PE_SDATA2: return base + (uintptr_t)bytes_signed(bytes, 2);
    case PE_SDATA4: return base + (uintptr_t)bytes_signed(bytes, 4);
    case PE_UDATA8:
    case PE_SDATA8: return base + (uintptr_t)bytes_unsigned(bytes, 8);
    default: bytes->failed = true; return 0;
    }
}
