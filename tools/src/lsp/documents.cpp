#include "lsp/documents.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <rondel/prefabs/detail/text.hpp>
#include <rondel/prefabs/detail/workspace.hpp>

#include "format.hpp"
#include "letters.hpp"

namespace rondel::detail::lsp {
namespace {

constexpr bool hasDrives = std::filesystem::path::preferred_separator != '/';

std::string percentDecoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = text.data() + at + 1;
    const bool isEscape =
        text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += isEscape ? static_cast<char>(byte) : text[at];
    at += isEscape ? 2 : 0;
  }
  return decoded;
}

std::string percentEncoded(std::string_view path) {
  std::string encoded;
  for (const char letter : path) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool isSafe =
        (byte < 0x80 && std::isalnum(byte) != 0) || std::string_view("/:-._~").find(letter) != std::string_view::npos;
    encoded += isSafe ? std::string(1, letter) : formatted("%{:02X}", byte);
  }
  return encoded;
}

}  // namespace

std::filesystem::path Documents::fileOf(std::string_view uri) {
  if (folded(uri.substr(0, 6)) != "file:/") return {};
  std::string path = percentDecoded(uri.substr(5, uri.find_first_of("?#") - 5));
  if (path.starts_with("//localhost/")) path.erase(2, 9);
  // With a host, it is a share of Windows. Some editors give a drive as the host.
  if (path.starts_with("///") || (hasDrives && path.size() > 3 && path.starts_with("//") && path[3] == ':'))
    path.erase(0, 2);
  if (hasDrives && path.size() > 2 && path[0] == '/' && path[2] == ':') path.erase(0, 1);
  if (path.find('\0') != std::string::npos || (hasDrives && !isUtf8(path))) return {};
  return Workspace::identityOf(pathFromText(path).make_preferred());
}

std::string Documents::uriOf(const std::filesystem::path& file) const {
  if (const auto known = open.find(file); known != open.end()) return known->second.uri;
  for (const auto& [folder, uri] : folders) {
    const std::filesystem::path inner = file.lexically_relative(folder);
    if (!inner.empty() && *inner.begin() != "..")
      return uri + (uri.ends_with('/') ? "" : "/") + percentEncoded(portablePathText(inner));
  }
  std::string path = pathText(file);
  if (hasDrives) std::ranges::replace(path, '\\', '/');
  return (path.starts_with("//") ? "file:" : path.starts_with('/') ? "file://" : "file:///") + percentEncoded(path);
}

std::string Documents::shortNameOf(std::string file) const {
  for (const auto& entry : folders) {
    if (const std::string lead = pathText(entry.first / ""); file.starts_with(lead)) return file.substr(lead.size());
  }
  return file;
}

}  // namespace rondel::detail::lsp
