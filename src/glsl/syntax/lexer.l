/* Preprocessing tokens. Keywords and the values of numbers depend on the version, so parser.cpp finds them later. */

%option reentrant prefix="lp_glsl_scan_" extra-type="lp::glsl::Lexer*"
%option 8bit full ecs batch never-interactive nodefault noinput nounput nounistd noyywrap warn

%top{
#include <new>

#include "glsl/syntax/lexer.h"
#include "grammar.h"
}

%{
#define YY_USER_ACTION yyextra->start_match(yytext);
/* Makes the match longer than its rule. The first step puts back the character that Flex hides after a match. */
#define EXTEND_MATCH(length) do { yyless(0); const auto whole = static_cast<int>(length); yyless(whole); } while (false)
/* Only allocation can fail. Naming the default handler keeps it from being reported as unused. */
#define YY_FATAL_ERROR(message) (static_cast<void>(yy_fatal_error), throw std::bad_alloc())
%}

/* The rest of a line that a conditional leaves out, in which only comments matter. */
%s SKIM

DIGIT [0-9]
WORD  [A-Za-z0-9_]
REAL  {DIGIT}+\.?{DIGIT}*|\.{DIGIT}+

%%

<SKIM>[^\n/]+
[ \t\v\f]+|"//".*  yyextra->pass_space();
"/*"               { EXTEND_MATCH(yyextra->pass_comment()); if (yyleng == 0) return TOKEN_OPEN_COMMENT; }

\n[ \t]*           { BEGIN(INITIAL); return TOKEN_NEWLINE; }
[A-Za-z_]{WORD}*   return TOKEN_IDENTIFIER;
{REAL}([eE][+-]{DIGIT})?{WORD}*  return TOKEN_NUMBER;
  /* With this rule no match ever has to back up, which takes a branch out of the scanner's inner loop. */
{REAL}[eE][+-]     { yyless(yyleng - 1); return TOKEN_NUMBER; }

"++"               return TOKEN_INCREMENT;
"--"               return TOKEN_DECREMENT;
"<<"               return TOKEN_SHIFT_LEFT;
">>"               return TOKEN_SHIFT_RIGHT;
"<="               return TOKEN_LESS_EQUAL;
">="               return TOKEN_GREATER_EQUAL;
"=="               return TOKEN_EQUAL;
"!="               return TOKEN_NOT_EQUAL;
"&&"               return TOKEN_AND;
"||"               return TOKEN_OR;
"^^"               return TOKEN_XOR;
"+="               return TOKEN_ADD_ASSIGN;
"-="               return TOKEN_SUBTRACT_ASSIGN;
"*="               return TOKEN_MULTIPLY_ASSIGN;
"/="               return TOKEN_DIVIDE_ASSIGN;
"%="               return TOKEN_REMAINDER_ASSIGN;
"<<="              return TOKEN_SHIFT_LEFT_ASSIGN;
">>="              return TOKEN_SHIFT_RIGHT_ASSIGN;
"&="               return TOKEN_AND_ASSIGN;
"|="               return TOKEN_OR_ASSIGN;
"^="               return TOKEN_XOR_ASSIGN;
"##"               return TOKEN_PASTE;
[-+*/%<>=!~&|^?:;,.(){}\[\]#]  return yytext[0];
.                  return TOKEN_STRAY;

%%

namespace lp::glsl {

Lexer::Lexer(std::span<const std::string_view> sources, Arena& arena) {
  const std::span<char> text = join(sources, arena);
  if (yylex_init_extra(this, &scanner_) != 0) throw std::bad_alloc();
  yy_scan_buffer(text.data(), text.size(), scanner_);
}

Lexer::~Lexer() { yylex_destroy(scanner_); }

Token Lexer::next() {
  after_space_ = false;
  // Flex would turn to standard input if it were called again after the end.
  const auto kind = static_cast<int16_t>(ended_ ? TOKEN_END : yylex(scanner_));
  ended_ = kind == TOKEN_END || kind == TOKEN_OPEN_COMMENT;
  if (ended_) return {.kind = kind, .location = location()};
  const Location start = location();
  if (kind == TOKEN_NEWLINE) start_line();
  const auto length = static_cast<size_t>(yyget_leng(scanner_));
  return {.kind = kind, .after_space = after_space_, .location = start, .text = {match_, length}};
}

void Lexer::skim_line() {
  auto* yyg = static_cast<yyguts_t*>(scanner_);  // For BEGIN.
  BEGIN(SKIM);
}

}  // namespace lp::glsl
