#include "network.hpp"

#include <enet/time.h>

#include <array>
#include <charconv>
#include <rondel/core/error.hpp>

namespace arena {
namespace {

constexpr enet_uint16 usualPort = 7777;
constexpr std::size_t mostPeers = 16;
constexpr std::size_t largestMessage = 1U << 20U;

ENetAddress addressOf(const std::string& text) {
  const std::size_t colon = text.rfind(':');
  const std::string name = text.substr(0, colon);
  ENetAddress address{0, usualPort};
  if (colon != std::string::npos) {
    const char* end = text.data() + text.size();
    const auto [stop, fault] = std::from_chars(text.data() + colon + 1, end, address.port);
    if (stop != end || fault != std::errc())
      throw rondel::Error("the port of " + text + " must be a number up to 65535");
  }
  if (enet_address_set_host(&address, name.empty() ? "127.0.0.1" : name.c_str()) != 0)
    throw rondel::Error("cannot find the host " + name);
  return address;
}

}  // namespace

Network::Network(const std::string& address, bool listens, const LineOptions& line) : line_(line) {
  if (enet_initialize() != 0) throw rondel::Error("cannot start ENet");
  const ENetAddress where = addressOf(address);
  host_ = enet_host_create(listens ? &where : nullptr, listens ? mostPeers : 1, 1, 0, 0);
  if (host_ == nullptr) throw rondel::Error("cannot open a socket for " + address + ": is its port in use?");
  host_->maximumPacketSize = largestMessage;
  if (!listens) enet_host_connect(host_, &where, 1, 0);
}

Network::~Network() {
  for (ENetPeer& peer : std::span(host_->peers, host_->peerCount)) disconnect(&peer);
  ENetEvent event;
  for (const enet_uint32 start = enet_time_get(); host_->connectedPeers != 0 && enet_time_get() - start < 3000;) {
    if (enet_host_service(host_, &event, 10) > 0 && event.type == ENET_EVENT_TYPE_RECEIVE)
      enet_packet_destroy(event.packet);
  }
  enet_host_flush(host_);
  enet_host_destroy(host_);
  enet_deinitialize();
}

std::string Network::ownAddress() const {
  std::array<char, 64> name{};
  enet_address_get_host_ip(&host_->address, name.data(), name.size());
  return name.data() + (':' + std::to_string(host_->address.port));
}

std::optional<Network::Arrival> Network::poll() {
  for (ENetEvent event; enet_host_service(host_, &event, 0) > 0;) {
    Arrival arrival{.peer = event.peer};
    if (event.type == ENET_EVENT_TYPE_CONNECT) arrival.kind = Arrival::Kind::connected;
    if (event.type == ENET_EVENT_TYPE_DISCONNECT) arrival.kind = Arrival::Kind::disconnected;
    if (event.type == ENET_EVENT_TYPE_RECEIVE) {
      const auto bytes = std::as_bytes(std::span(event.packet->data, event.packet->dataLength));
      arrival.bytes.assign(bytes.begin(), bytes.end());
      enet_packet_destroy(event.packet);
    }
    delayed_.emplace_back(enet_time_get() + line_.delay, std::move(arrival));
  }
  if (delayed_.empty() || ENET_TIME_LESS(enet_time_get(), delayed_.front().first)) return std::nullopt;
  Arrival next = std::move(delayed_.front().second);
  delayed_.pop_front();
  return next;
}

void Network::send(Peer peer, std::span<const std::byte> bytes, bool isReliable) {
  if (!isReliable && random_.chance(line_.loss)) return;
  const enet_uint32 flags = isReliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT;
  ENetPacket* packet = enet_packet_create(bytes.data(), bytes.size(), flags);
  if (enet_peer_send(peer, 0, packet) != 0) enet_packet_destroy(packet);
}

}  // namespace arena
