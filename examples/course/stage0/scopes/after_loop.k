kernel k(int out[]) {
    for (int step = 0; step < 4; step += 1)
        out[step] = 0;
    out[0] = step;
}
