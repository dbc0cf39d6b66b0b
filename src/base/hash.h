// Integer hashing. Plant ids and scatter depend on these bits, so they never change.
#ifndef VASTI_HASH_H
#define VASTI_HASH_H

#include <stdint.h>

// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014). A bijection.
static inline uint64_t vasti_mix(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

// For one `hash`, different values give different results.
static inline uint64_t vasti_combine(uint64_t hash, uint64_t value) {
    return vasti_mix(hash + (value + 1) * 0x9e3779b97f4a7c15u);
}

#endif
