/* The layout of a checkpoint file. Such files outlive a release, so none of it may change.
 *
 * The file has a head and two slots, whose blocks take turns. A slot holds a whole-process profile
 * without its gzip wrapping. A process fills the slot that is not the latest, and then changes one
 * word of the head. So the file is good at every moment. Most of it is a hole. */
#ifndef GMON_CHECKPOINT_H
#define GMON_CHECKPOINT_H

#include <stdint.h>

/* The file's name is this, and then the name that the process's whole profile will have. */
#define CHECKPOINT_PREFIX "checkpoint."

#define CHECKPOINT_MAGIC "mcount1"

enum { CHECKPOINT_BLOCK_BYTES = 64 << 10 };

/* Little-endian, as every supported CPU is. */
struct checkpoint_head {
    char magic[sizeof CHECKPOINT_MAGIC];
    /* The low half is the profile's size, or 0 if there is none. The high half counts the profiles,
     * and its lowest bit is the slot. */
    _Alignas(8) uint64_t latest;
};

static inline uint64_t checkpoint_latest(uint32_t serial, uint32_t size)
{
    return (uint64_t)serial << 32 | size;
}

static inline uint32_t checkpoint_serial(uint64_t latest)
{
    return (uint32_t)(latest >> 32);
}

static inline uint32_t checkpoint_size(uint64_t latest)
{
    return (uint32_t)latest;
}

/* A part of a profile that lies in one block. */
struct checkpoint_piece {
    uint64_t offset; /* in the file */
    uint32_t size;
};

/* The piece that begins at `position` in a profile, of `most` bytes or fewer. */
static inline struct checkpoint_piece checkpoint_piece(uint32_t serial, uint32_t position,
                                                       uint64_t most)
{
    uint32_t within = position % CHECKPOINT_BLOCK_BYTES, room = CHECKPOINT_BLOCK_BYTES - within;
    uint64_t block = 1 + position / CHECKPOINT_BLOCK_BYTES * 2 + serial % 2;
    return (struct checkpoint_piece){block * CHECKPOINT_BLOCK_BYTES + within,
                                     most < room ? (uint32_t)most : room};
}

#endif
