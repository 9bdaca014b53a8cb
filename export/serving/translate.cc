// Translates standard input, a line for a line, through the loader that TensorFlow Serving uses.
// Usage: translate SAVED_MODEL OP_LIBRARY...    Prints: status, score and text, between tabs.

#include <iostream>
#include <string>
#include <vector>

#include "tensorflow/cc/saved_model/loader.h"
#include "tensorflow/core/platform/env.h"

namespace tf = tensorflow;

absl::Status Translate(const char* folder, const std::vector<const char*>& libraries) {
  for (const char* library : libraries) {
    void* handle;
    TF_RETURN_IF_ERROR(tf::Env::Default()->LoadDynamicLibrary(library, &handle));
  }
  tf::SavedModelBundleLite bundle;
  TF_RETURN_IF_ERROR(tf::LoadSavedModel({}, {}, folder, {"serve"}, &bundle));
  const tf::SignatureDef& signature = bundle.GetSignatures().at("serving_default");

  std::vector<std::string> lines;
  for (std::string line; std::getline(std::cin, line);) lines.push_back(line);
  tf::Tensor text(tf::DT_STRING, {static_cast<int64_t>(lines.size())});
  for (size_t i = 0; i < lines.size(); ++i) text.vec<tf::tstring>()(i) = lines[i];

  std::vector<std::string> names;
  for (const char* key : {"status", "score", "translation"}) {
    names.push_back(signature.outputs().at(key).name());
  }
  std::vector<tf::Tensor> outputs;
  TF_RETURN_IF_ERROR(bundle.GetSession()->Run(
      {{signature.inputs().at("text").name(), text}}, names, {}, &outputs));
  for (size_t i = 0; i < lines.size(); ++i) {
    std::cout << outputs[0].vec<int32_t>()(i) << '\t' << outputs[1].vec<float>()(i) << '\t'
              << outputs[2].vec<tf::tstring>()(i) << '\n';
  }
  return absl::OkStatus();
}

int main(int argc, char** argv) {
  if (argc < 2) {
    std::cerr << "Usage: translate SAVED_MODEL OP_LIBRARY... < SENTENCES\n";
    return 2;
  }
  const absl::Status status = Translate(argv[1], {argv + 2, argv + argc});
  if (!status.ok()) std::cerr << status << '\n';
  return status.ok() ? 0 : 1;
}
