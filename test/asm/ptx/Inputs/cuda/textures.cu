// Each way to read a texture, at places that the test gives, and the ways to use a surface.
#define READER(name, Type, read)                                                                   \
    __global__ void name(cudaTextureObject_t t, const float4 *places, Type *out) {                 \
        float4 p = places[threadIdx.x];                                                            \
        out[threadIdx.x] = read;                                                                   \
    }

READER(fetch, float, tex1Dfetch<float>(t, int(p.x)))
READER(fetch_pair, int2, tex1Dfetch<int2>(t, int(p.x)))
READER(line, float, tex1D<float>(t, p.x))
READER(plane, float, tex2D<float>(t, p.x, p.y))
READER(plane_of_fours, float4, tex2D<float4>(t, p.x, p.y))
READER(plane_of_integers, int, tex2D<int>(t, p.x, p.y))
READER(detail, float, tex2DLod<float>(t, p.x, p.y, p.z))
READER(gradient, float, tex2DGrad<float>(t, p.x, p.y, {p.z, 0}, {0, p.z}))
READER(volume, float, tex3D<float>(t, p.x, p.y, p.z))
READER(lines, float, tex1DLayered<float>(t, p.x, int(p.w)))
READER(planes, float, tex2DLayered<float>(t, p.x, p.y, int(p.w)))
READER(cube, float, texCubemap<float>(t, p.x, p.y, p.z))
READER(cubes, float, texCubemapLayered<float>(t, p.x, p.y, p.z, int(p.w)))
READER(gather, float4, tex2Dgather<float4>(t, p.x, p.y, 1))

__global__ void shift(cudaSurfaceObject_t from, cudaSurfaceObject_t to, int by, int *zeroed) {
    int x = threadIdx.x, y = threadIdx.y;
    uchar4 near = surf2Dread<uchar4>(from, 4 * (x + by), y - by, cudaBoundaryModeClamp);
    surf3Dwrite(near, to, 4 * x, y, 1);
    surf3Dwrite(near, to, 4 * x, y, 2, cudaBoundaryModeZero);
    zeroed[y * blockDim.x + x] = surf2Dread<short>(from, 4 * (x + by), y, cudaBoundaryModeZero);
}
