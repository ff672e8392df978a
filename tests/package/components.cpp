// Links only if strictly::llama and strictly::curl bring their libraries.

#include <curl/curl.h>
#include <llama.h>

int main() { return llama_max_devices() != 0 && curl_version() != nullptr ? 0 : 1; }
