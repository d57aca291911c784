// Doubles each element.
__global__ void twice() {
    int &element = x[threadIdx.x];
    element += element;
}
