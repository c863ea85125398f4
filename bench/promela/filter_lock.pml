/* test-programs/bench/FilterLock.java for SPIN, with one step for each access to a shared variable. */

#ifndef THREADS
#define THREADS 5
#endif

byte level[THREADS];
byte victim[THREADS];
byte inside;

proctype Contender(byte id) {
    byte round, stage, other, seen;

    do
    :: round == 2 -> break
    :: d_step { round < 2 -> stage = 1 };
        do
        :: stage == THREADS -> break
        :: d_step { stage < THREADS -> level[id] = stage };
            victim[stage] = id;
            do
            :: d_step { other == THREADS -> other = 0; stage++ }; break
            :: d_step { other < THREADS && (other == id || level[other] < stage) -> other++ }
            :: other < THREADS && other != id && level[other] >= stage;
                if
                :: victim[stage] == id /* spin */
                :: d_step { victim[stage] != id -> other++ }
                fi
            od
        od;
        seen = inside;
        d_step { inside = seen + 1; seen = 0 };
        assert(inside == 1);
        seen = inside;
        d_step { inside = seen - 1; seen = 0 };
        d_step { level[id] = 0; stage = 0; round++ }
    od
}

init {
    byte id;

    do
    :: atomic { id < THREADS -> run Contender(id); id++ }
    :: id == THREADS -> break
    od
}
