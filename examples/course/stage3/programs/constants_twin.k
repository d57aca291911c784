// The hidden twin of constants.k: the same work, with other answers.
const CHECKING = 0;
const HOURS = 30;

kernel constants(int out[]) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int time = i + 11;
    for (int k = 0; k < 100 + i % 2; k += 1) {
        int minute = 60;
        int day = HOURS * minute * minute;
        int unused = time * time / 7;
        if (CHECKING && time < 0)
            time = 0;
        time = time * 1 + day / (HOURS / 2) + (k + 0) * (day % 7 - 1);
    }
    out[i] = time;
}
