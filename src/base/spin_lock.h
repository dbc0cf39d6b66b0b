// A lock for a few instructions' work. It needs nothing of the system, so it never sleeps.
#ifndef VASTI_SPIN_LOCK_H
#define VASTI_SPIN_LOCK_H

// Zero is unlocked.
typedef struct vasti_spin_lock {
    long taken;
} vasti_spin_lock;

#if defined(__GNUC__) || defined(__clang__)

static inline void vasti_lock(vasti_spin_lock *lock) {
    while (__atomic_exchange_n(&lock->taken, 1, __ATOMIC_ACQUIRE))
        while (__atomic_load_n(&lock->taken, __ATOMIC_RELAXED))
            continue;
}

static inline void vasti_unlock(vasti_spin_lock *lock) {
    __atomic_store_n(&lock->taken, 0, __ATOMIC_RELEASE);
}

#else

// MSVC has no C11 atomics without an experimental switch.
long _InterlockedExchange(long volatile *target, long value);
#pragma intrinsic(_InterlockedExchange)

static inline void vasti_lock(vasti_spin_lock *lock) {
    while (_InterlockedExchange(&lock->taken, 1))
        continue;
}

static inline void vasti_unlock(vasti_spin_lock *lock) {
    _InterlockedExchange(&lock->taken, 0);
}

#endif
#endif
