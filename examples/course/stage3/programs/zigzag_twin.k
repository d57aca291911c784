// The hidden twin of zigzag.k: the same work, with other answers.
kernel zigzag(int steps, int out[]) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int position = i * 11 % 90;
    int speed = i % 11 + 2;
    int score = 0;
    for (int k = 0; k < steps; k += 1) {
        position += speed;
        if (position > 90)
            speed = -abs(speed);
        if (position < 0)
            speed = abs(speed);
        if (position & 1)
            score += position;
        else
            score -= k;
    }
    out[i] = score;
}
