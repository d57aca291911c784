int iffy(int for_, int int2) {
    for_-=int2<<1>=-for_||!int2!=0;//+=
    return for_;
}
