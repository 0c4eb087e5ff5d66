#include "util/bytes.h"

#include <gtest/gtest.h>

namespace lp {
namespace {

using namespace std::string_view_literals;

TEST(Bytes, HaveOneFormOnEveryMachine) {
  ByteWriter out;
  out.number(300);
  out.signed_number(-2);
  out.text("ab");
  out.word(0x0102);
  EXPECT_EQ(out.bytes(), "\xac\x02\x03\x02\x61\x62\x02\x01\0\0\0\0\0\0"sv);
}

TEST(Bytes, ExtremesComeBack) {
  ByteWriter out;
  out.number(UINT64_MAX);
  out.signed_number(INT64_MIN);
  out.signed_number(INT64_MAX);
  out.text("");
  ByteReader in(out.bytes());
  EXPECT_EQ(in.number(), UINT64_MAX);
  EXPECT_EQ(in.signed_number(), INT64_MIN);
  EXPECT_EQ(in.signed_number(), INT64_MAX);
  EXPECT_EQ(in.text(), "");
  EXPECT_THROW(in.number(), Malformed);
}

TEST(Bytes, ReaderStaysInside) {
  EXPECT_THROW(ByteReader("\x03xy").text(), Malformed);
  EXPECT_THROW(ByteReader("\x80").number(), Malformed);
  EXPECT_THROW(ByteReader(std::string(11, '\x80')).number(), Malformed);
  EXPECT_THROW(ByteReader("short").unseal(), Malformed);
}

TEST(Bytes, SealCoversContentsAndSeed) {
  ByteWriter out;
  out.raw("contents");
  out.seal(7);
  ByteReader in(out.bytes());
  in.unseal(7);
  EXPECT_EQ(in.rest(), "contents");
  EXPECT_THROW(ByteReader(out.bytes()).unseal(8), Malformed);
  EXPECT_THROW(ByteReader(out.bytes().substr(1)).unseal(7), Malformed);
}

}  // namespace
}  // namespace lp
