#include "server/view/window/presenter.h"

#define GLFW_EXPOSE_NATIVE_WIN32
#include <GLFW/glfw3native.h>
#include <d3d9.h>
#include <stdlib.h>

/* Its texture is a managed one, which outlives a reset. */
typedef struct {
    IDirect3DTexture9 *texture;
    int width, height;
} image;

struct presenter {
    HWND window;
    IDirect3D9 *library;
    IDirect3DDevice9 *device;
    int width, height; /* of the back buffer; 0 after a reset that failed */
    image images[PRESENTER_LAYERS];
};

static D3DPRESENT_PARAMETERS presentation(const presenter *of, int width, int height) {
    return (D3DPRESENT_PARAMETERS){.BackBufferWidth = (UINT)width,
                                   .BackBufferHeight = (UINT)height,
                                   .SwapEffect = D3DSWAPEFFECT_DISCARD,
                                   .hDeviceWindow = of->window,
                                   .Windowed = TRUE,
                                   .PresentationInterval = D3DPRESENT_INTERVAL_ONE};
}

void presenter_prepare(void) {
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    /* `glfwTerminate` would unload this while Wine 8 still has a thread running in it. */
    HMODULE pinned;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN, L"xinput1_4.dll", &pinned);
}

presenter *presenter_create(GLFWwindow *window) {
    presenter *made = calloc(1, sizeof *made);
    if (!made) return NULL;
    made->window = glfwGetWin32Window(window);
    made->library = Direct3DCreate9(D3D_SDK_VERSION);
    D3DPRESENT_PARAMETERS parameters = presentation(made, 1, 1);
    if (made->library && SUCCEEDED(IDirect3D9_CreateDevice(
                             made->library, D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, made->window,
                             D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_FPU_PRESERVE,
                             &parameters, &made->device)))
        return made;
    presenter_destroy(made);
    return NULL;
}

static void image_deinit(image *doomed) {
    if (doomed->texture) IDirect3DTexture9_Release(doomed->texture);
    *doomed = (image){0};
}

void presenter_destroy(presenter *doomed) {
    if (!doomed) return;
    for (size_t i = 0; i < PRESENTER_LAYERS; i++) image_deinit(&doomed->images[i]);
    if (doomed->device) IDirect3DDevice9_Release(doomed->device);
    if (doomed->library) IDirect3D9_Release(doomed->library);
    free(doomed);
}

bool presenter_set_layer(presenter *of, size_t layer, const uint8_t *rgba, int width, int height) {
    image *into = &of->images[layer];
    if (into->width != width || into->height != height) {
        image_deinit(into);
        if (FAILED(IDirect3DDevice9_CreateTexture(of->device, (UINT)width, (UINT)height, 1, 0,
                                                  D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &into->texture,
                                                  NULL)))
            return false;
        into->width = width;
        into->height = height;
    }
    D3DLOCKED_RECT locked;
    if (FAILED(IDirect3DTexture9_LockRect(into->texture, 0, &locked, NULL, 0))) return false;
    for (int y = 0; y < height; y++) {
        D3DCOLOR *row = (D3DCOLOR *)((char *)locked.pBits + (ptrdiff_t)y * locked.Pitch);
        for (int x = 0; x < width; x++, rgba += 4)
            row[x] = D3DCOLOR_RGBA((DWORD)rgba[0], (DWORD)rgba[1], (DWORD)rgba[2], (DWORD)rgba[3]);
    }
    return SUCCEEDED(IDirect3DTexture9_UnlockRect(into->texture, 0));
}

typedef struct {
    float x, y, z, w;
    D3DCOLOR tint;
    float u, v;
} vertex;

static void set_states(IDirect3DDevice9 *device) {
    IDirect3DDevice9_SetFVF(device, D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1);
    IDirect3DDevice9_SetRenderState(device, D3DRS_ALPHABLENDENABLE, TRUE);
    IDirect3DDevice9_SetRenderState(device, D3DRS_SRCBLEND, D3DBLEND_SRCALPHA);
    IDirect3DDevice9_SetRenderState(device, D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA);
    IDirect3DDevice9_SetTextureStageState(device, 0, D3DTSS_ALPHAOP, D3DTOP_MODULATE);
    IDirect3DDevice9_SetSamplerState(device, 0, D3DSAMP_MINFILTER, D3DTEXF_LINEAR);
    IDirect3DDevice9_SetSamplerState(device, 0, D3DSAMP_MAGFILTER, D3DTEXF_LINEAR);
    IDirect3DDevice9_SetSamplerState(device, 0, D3DSAMP_ADDRESSU, D3DTADDRESS_CLAMP);
    IDirect3DDevice9_SetSamplerState(device, 0, D3DSAMP_ADDRESSV, D3DTADDRESS_CLAMP);
}

/* Resets the device if it has been lost and can be had again, or if the window's size changed. */
static bool make_ready(presenter *of, int width, int height) {
    HRESULT health = IDirect3DDevice9_TestCooperativeLevel(of->device);
    if (health == D3DERR_DEVICELOST) return false;
    if (health == D3D_OK && of->width == width && of->height == height) return true;
    of->width = of->height = 0;
    D3DPRESENT_PARAMETERS parameters = presentation(of, width, height);
    if (FAILED(IDirect3DDevice9_Reset(of->device, &parameters))) return false;
    of->width = width;
    of->height = height;
    set_states(of->device);
    return true;
}

static void draw_layer(IDirect3DDevice9 *device, IDirect3DTexture9 *texture, const placement *at) {
    D3DCOLOR tint = D3DCOLOR_COLORVALUE(1, 1, 1, at->opacity);
    vertex corners[4];
    for (int i = 0; i < 4; i++) {
        int u = i % 2, v = i / 2;
        /* Here whole numbers are the centres of pixels. */
        double x = at->left + u * at->width - 0.5, y = at->top + v * at->height - 0.5;
        corners[i] = (vertex){(float)x, (float)y, 0, 1, tint, (float)u, (float)v};
    }
    IDirect3DDevice9_SetTexture(device, 0, (IDirect3DBaseTexture9 *)texture);
    IDirect3DDevice9_DrawPrimitiveUP(device, D3DPT_TRIANGLESTRIP, 2, corners, sizeof(vertex));
}

bool presenter_show(presenter *of, const composition *shown) {
    if (!make_ready(of, shown->width, shown->height)) return false;
    rw_color back = shown->background;
    IDirect3DDevice9_Clear(of->device, 0, NULL, D3DCLEAR_TARGET,
                           D3DCOLOR_COLORVALUE(back.r, back.g, back.b, 1), 0, 0);
    if (FAILED(IDirect3DDevice9_BeginScene(of->device))) return false;
    for (size_t i = 0; i < PRESENTER_LAYERS; i++)
        if (shown->layers[i].opacity > 0)
            draw_layer(of->device, of->images[i].texture, &shown->layers[i]);
    IDirect3DDevice9_EndScene(of->device);
    return SUCCEEDED(IDirect3DDevice9_Present(of->device, NULL, NULL, NULL, NULL));
}
