// Sorts its input, with a new array for each merge.
void sort(int a[], int from, int to) {
    if (to - from < 2)
        return;
    int middle = (from + to) / 2;
    sort(a, from, middle);
    sort(a, middle, to);
    int merged[to - from];
    int left = from;
    int right = middle;
    for (int k = 0; k < to - from; k += 1) {
        if (right == to || left < middle && a[left] <= a[right]) {
            merged[k] = a[left];
            left += 1;
        } else {
            merged[k] = a[right];
            right += 1;
        }
    }
    for (int k = from; k < to; k += 1)
        a[k] = merged[k - from];
    free(merged);
}

kernel main() {
    int n = read_int();
    int a[n];
    for (int i = 0; i < n; i += 1)
        a[i] = read_int();
    sort(a, 0, n);
    for (int i = 0; i < n; i += 1)
        print(a[i]);
}
