/* The grammar of every version. It accepts more than GLSL does, and leaves it to the analyzer to say what is wrong. */

%require "3.8"
%define api.pure full
%define api.prefix {lp_glsl_}
%define api.token.prefix {TOKEN_}
%define api.value.type {lp::glsl::SemanticValue}
%define parse.error custom
%param {lp::glsl::Parser& parser}
%expect 0

%code requires {
namespace lp::glsl {
class Parser;
union SemanticValue;
}
}

%code top {
#include <string>

#include "glsl/bounds.h"
#include "glsl/syntax/parser.h"

/* The stack grows in the arena, so nothing leaks when an exception passes through. */
#define LP_GLSL_STYPE_IS_TRIVIAL 1
#define YYMALLOC(size) parser.arena.allocate(size)
#define YYFREE(memory) static_cast<void>(memory)
#define YYINITDEPTH 64
#define YYMAXDEPTH lp::glsl::max_parser_depth
}

%code {
using namespace lp::glsl::ast;
using lp::glsl::JumpKind;
using lp::glsl::Location;
using lp::glsl::Parser;
using lp::glsl::Token;
using E = Expr::Kind;
using D = Declaration::Kind;
using S = Statement::Kind;
using O = Operator;

static int yylex(YYSTYPE* value, Parser& parser) { return parser.next_token(*value); }
/* Called only when the stack is full. */
static void yyerror(Parser& parser, const char*) { parser.too_deep(); }

static Statement* statement(Parser& parser, S kind, Location location, Expr* expr = nullptr, Statement* body = nullptr) {
  return parser.make(Statement{.kind = kind, .location = location, .expr = expr, .body = body});
}

static Statement* jump(Parser& parser, JumpKind kind, const Token* token, Expr* value = nullptr) {
  return parser.make(Statement{.kind = S::jump, .jump = kind, .location = token->location, .expr = value});
}

static Declaration* declaration(Parser& parser, D kind, List<Qualifier> qualifiers, Expr* type) {
  return parser.make(Declaration{kind, qualifiers.empty() ? type->location : qualifiers.first->location, qualifiers, type});
}

template <typename T>
static List<T>* list_of(Parser& parser, T* item) {
  return parser.make(List<T>{item, item, 1});
}

static Declaration* with(Declaration* declaration, Declarator* declarator) {
  declaration->declarators.append(declarator);
  return declaration;
}
}

%token END 0
%token <token> IDENTIFIER "a name"
%token <expr> TYPE LITERAL
%token <qualifier> QUALIFIER "a qualifier"
%token <token> BREAK CASE CONTINUE DEFAULT DISCARD DO ELSE FOR IF LAYOUT PRECISION RETURN STRUCT SUBROUTINE SWITCH WHILE "'while'"
%token <token> INCREMENT DECREMENT SHIFT_LEFT SHIFT_RIGHT LESS_EQUAL GREATER_EQUAL EQUAL NOT_EQUAL AND OR XOR
%token <token> ADD_ASSIGN SUBTRACT_ASSIGN MULTIPLY_ASSIGN DIVIDE_ASSIGN REMAINDER_ASSIGN
%token <token> SHIFT_LEFT_ASSIGN SHIFT_RIGHT_ASSIGN AND_ASSIGN OR_ASSIGN XOR_ASSIGN
%token <token> '+' '-' '*' '/' '%' '<' '>' '=' '!' '~' '&' '|' '^' '?' ',' ';' '(' '[' '{'
/* Stands for the head of a function, when parsing starts again in its body. */
%token RESUME
/* These never reach the grammar in a correct shader. */
%token UNSIGNED NUMBER NEWLINE PASTE STRAY OPEN_COMMENT

%type <expr> postfix operand expression optional_expression type structure size initializer
%type <exprs> arguments sizes initializers
%type <qualifier> qualifier
%type <qualifiers> qualifiers
%type <layout_item> layout_item
%type <layout_items> layout_items
%type <declarator> declarator initialized
%type <declaration> declaration names typed variables prototype parameter block
%type <declarations> parameters members
%type <statement> statement arm unbranched simple compound condition for_condition
%type <statements> statements arms

%precedence SUBROUTINE
%precedence '('
%precedence THEN
%precedence ELSE
%right '=' ADD_ASSIGN SUBTRACT_ASSIGN MULTIPLY_ASSIGN DIVIDE_ASSIGN REMAINDER_ASSIGN
       SHIFT_LEFT_ASSIGN SHIFT_RIGHT_ASSIGN AND_ASSIGN OR_ASSIGN XOR_ASSIGN
%precedence '?'
%left OR
%left XOR
%left AND
%left '|'
%left '^'
%left '&'
%left EQUAL NOT_EQUAL
%left '<' '>' LESS_EQUAL GREATER_EQUAL
%left SHIFT_LEFT SHIFT_RIGHT
%left '+' '-'
%left '*' '/' '%'
%precedence PREFIX

%%

/* These rules reduce without a look at the next token, which `declare` would free. */
shader
  : %empty                    { static_cast<void>(yynerrs); }
  | shader declaration        { parser.declare(*$2); }
  | shader prototype compound { $2->body = $3; parser.declare(*$2); }
  | shader RESUME compound
  | shader ';'
  | shader TYPE ';'
  ;

/* Expressions */

postfix
  : IDENTIFIER                          { $$ = parser.expr(E::name, $1); }
  | TYPE
  | LITERAL
  | '(' expression ')'                  { $$ = $2; $$->parenthesized = true; }
  | postfix size                        { $$ = $2; $$->a = $1; }
  | postfix '.' IDENTIFIER              { $$ = parser.expr(E::member, $3, $1); }
  | postfix '(' ')'                     { $$ = parser.expr(E::call, $2, $1); $$->location = $1->location; }
  | postfix '(' arguments ')'           { $$ = parser.expr(E::call, $2, $1, $3->first); $$->location = $1->location; }
  | postfix INCREMENT                   { $$ = parser.expr(E::post_increment, $2, $1, nullptr, O::add); }
  | postfix DECREMENT                   { $$ = parser.expr(E::post_increment, $2, $1, nullptr, O::subtract); }
  ;

size
  : '[' ']'            { $$ = parser.expr(E::index, $1); }
  | '[' expression ']' { $$ = parser.expr(E::index, $1, nullptr, $2); }
  ;

arguments
  : operand               { $$ = list_of(parser, $1); }
  | arguments ',' operand { $$ = $1; $$->append($3); }
  ;

/* Any expression but a sequence. It is one symbol, and not one for each level of precedence, so that a name takes few
   reductions. The analyzer refuses `a + b = c`. */
operand
  : postfix
  | INCREMENT operand %prec PREFIX     { $$ = parser.expr(E::pre_increment, $1, $2, nullptr, O::add); }
  | DECREMENT operand %prec PREFIX     { $$ = parser.expr(E::pre_increment, $1, $2, nullptr, O::subtract); }
  | '+' operand %prec PREFIX           { $$ = parser.expr(E::unary, $1, $2, nullptr, O::add); }
  | '-' operand %prec PREFIX           { $$ = parser.expr(E::unary, $1, $2, nullptr, O::subtract); }
  | '!' operand %prec PREFIX           { $$ = parser.expr(E::unary, $1, $2, nullptr, O::logical_not); }
  | '~' operand %prec PREFIX           { $$ = parser.expr(E::unary, $1, $2, nullptr, O::bit_not); }
  | operand '*' operand                { $$ = parser.expr(E::binary, $2, $1, $3, O::multiply); }
  | operand '/' operand                { $$ = parser.expr(E::binary, $2, $1, $3, O::divide); }
  | operand '%' operand                { $$ = parser.expr(E::binary, $2, $1, $3, O::remainder); }
  | operand '+' operand                { $$ = parser.expr(E::binary, $2, $1, $3, O::add); }
  | operand '-' operand                { $$ = parser.expr(E::binary, $2, $1, $3, O::subtract); }
  | operand SHIFT_LEFT operand         { $$ = parser.expr(E::binary, $2, $1, $3, O::shift_left); }
  | operand SHIFT_RIGHT operand        { $$ = parser.expr(E::binary, $2, $1, $3, O::shift_right); }
  | operand '<' operand                { $$ = parser.expr(E::binary, $2, $1, $3, O::less); }
  | operand '>' operand                { $$ = parser.expr(E::binary, $2, $1, $3, O::greater); }
  | operand LESS_EQUAL operand         { $$ = parser.expr(E::binary, $2, $1, $3, O::less_equal); }
  | operand GREATER_EQUAL operand      { $$ = parser.expr(E::binary, $2, $1, $3, O::greater_equal); }
  | operand EQUAL operand              { $$ = parser.expr(E::binary, $2, $1, $3, O::equal); }
  | operand NOT_EQUAL operand          { $$ = parser.expr(E::binary, $2, $1, $3, O::not_equal); }
  | operand '&' operand                { $$ = parser.expr(E::binary, $2, $1, $3, O::bit_and); }
  | operand '^' operand                { $$ = parser.expr(E::binary, $2, $1, $3, O::bit_xor); }
  | operand '|' operand                { $$ = parser.expr(E::binary, $2, $1, $3, O::bit_or); }
  | operand AND operand                { $$ = parser.expr(E::binary, $2, $1, $3, O::logical_and); }
  | operand XOR operand                { $$ = parser.expr(E::binary, $2, $1, $3, O::logical_xor); }
  | operand OR operand                 { $$ = parser.expr(E::binary, $2, $1, $3, O::logical_or); }
  | operand '?' expression ':' operand %prec '=' {
      $$ = parser.expr(E::conditional, $2, $1, $3);
      $$->c = $5;
    }
  | operand '=' operand                { $$ = parser.expr(E::assign, $2, $1, $3); }
  | operand ADD_ASSIGN operand         { $$ = parser.expr(E::assign, $2, $1, $3, O::add); }
  | operand SUBTRACT_ASSIGN operand    { $$ = parser.expr(E::assign, $2, $1, $3, O::subtract); }
  | operand MULTIPLY_ASSIGN operand    { $$ = parser.expr(E::assign, $2, $1, $3, O::multiply); }
  | operand DIVIDE_ASSIGN operand      { $$ = parser.expr(E::assign, $2, $1, $3, O::divide); }
  | operand REMAINDER_ASSIGN operand   { $$ = parser.expr(E::assign, $2, $1, $3, O::remainder); }
  | operand SHIFT_LEFT_ASSIGN operand  { $$ = parser.expr(E::assign, $2, $1, $3, O::shift_left); }
  | operand SHIFT_RIGHT_ASSIGN operand { $$ = parser.expr(E::assign, $2, $1, $3, O::shift_right); }
  | operand AND_ASSIGN operand         { $$ = parser.expr(E::assign, $2, $1, $3, O::bit_and); }
  | operand OR_ASSIGN operand          { $$ = parser.expr(E::assign, $2, $1, $3, O::bit_or); }
  | operand XOR_ASSIGN operand         { $$ = parser.expr(E::assign, $2, $1, $3, O::bit_xor); }
  ;

expression
  : operand
  | expression ',' operand { $$ = parser.expr(E::binary, $2, $1, $3, O::comma); }
  ;

optional_expression
  : %empty { $$ = nullptr; }
  | expression
  ;

/* Declarations */

/* A name or built-in type alone, as in `float;`, is read as an expression. */
declaration
  : qualifiers type ';'             { $$ = declaration(parser, D::variables, *$1, $2); }
  | structure ';'                   { $$ = declaration(parser, D::variables, {}, $1); }
  | names ';'
  | variables ';'
  | prototype ';'
  | block ';'
  | block declarator ';'            { $$ = with($1, $2); }
  | qualifiers ';'                  { $$ = declaration(parser, D::defaults, *$1, nullptr); }
  | PRECISION QUALIFIER postfix ';' { $$ = declaration(parser, D::precision, *list_of(parser, $2), $3); }
  ;

names
  : qualifiers type ',' declarator { $$ = with(declaration(parser, D::names, *$1, $2), $4); }
  | names ',' declarator           { $$ = with($1, $3); }
  ;

typed
  : type            { $$ = declaration(parser, D::variables, {}, $1); }
  | qualifiers type { $$ = declaration(parser, D::variables, *$1, $2); }
  ;

type
  : postfix
  | structure
  ;

structure
  : STRUCT IDENTIFIER '{' members '}' { $$ = parser.expr(E::structure, $2); $$->members = $4->first; }
  | STRUCT '{' members '}'            { $$ = parser.expr(E::structure, $1); $$->text = {}; $$->members = $3->first; }
  | structure size                    { $$ = $2; $$->a = $1; }
  ;

members
  : variables ';'         { $$ = list_of(parser, $1); }
  | members variables ';' { $$ = $1; $$->append($2); }
  ;

block
  : qualifiers IDENTIFIER '{' members '}' {
      $$ = declaration(parser, D::block, *$1, parser.expr(E::name, $2));
      $$->members = *$4;
    }
  ;

variables
  : typed initialized         { $$ = with($1, $2); }
  | variables ',' initialized { $$ = with($1, $3); }
  ;

initialized
  : declarator
  | declarator '=' initializer { $$ = $1; $$->initializer = $3; }
  ;

initializer
  : operand
  | '{' initializers '}'     { $$ = parser.expr(E::list, $1, nullptr, $2->first); }
  | '{' initializers ',' '}' { $$ = parser.expr(E::list, $1, nullptr, $2->first); }
  ;

initializers
  : initializer                  { $$ = list_of(parser, $1); }
  | initializers ',' initializer { $$ = $1; $$->append($3); }
  ;

declarator
  : IDENTIFIER sizes { $$ = parser.make(Declarator{$1->location, $1->text, *$2}); }
  ;

sizes
  : %empty     { $$ = parser.make(List<Expr>()); }
  | sizes size { $$ = $1; $$->append($2); }
  ;

prototype
  : typed IDENTIFIER '(' ')' { $$ = with($1, parser.make(Declarator{$2->location, $2->text})); $$->kind = D::function; }
  | typed IDENTIFIER '(' parameters ')' {
      $$ = with($1, parser.make(Declarator{$2->location, $2->text}));
      $$->kind = D::function;
      $$->members = *$4;
    }
  ;

parameters
  : parameter                { $$ = list_of(parser, $1); }
  | parameters ',' parameter { $$ = $1; $$->append($3); }
  ;

parameter
  : typed            { $$ = with($1, parser.make(Declarator{$1->location})); }
  | typed declarator { $$ = with($1, $2); }
  ;

qualifiers
  : qualifier            { $$ = list_of(parser, $1); }
  | qualifiers qualifier { $$ = $1; $$->append($2); }
  ;

qualifier
  : QUALIFIER
  | LAYOUT '(' layout_items ')' { $$ = parser.make(Qualifier{Keyword::layout, $1->location, $1->text, *$3}); }
  | SUBROUTINE                  { $$ = parser.make(Qualifier{Keyword::subroutine, $1->location, $1->text}); }
  | SUBROUTINE '(' layout_items ')' { $$ = parser.make(Qualifier{Keyword::subroutine, $1->location, $1->text, *$3}); }
  ;

layout_items
  : layout_item                  { $$ = list_of(parser, $1); }
  | layout_items ',' layout_item { $$ = $1; $$->append($3); }
  ;

layout_item
  : IDENTIFIER                 { $$ = parser.make(LayoutItem{$1->location, $1->text}); }
  | IDENTIFIER '=' operand     { $$ = parser.make(LayoutItem{$1->location, $1->text, $3}); }
  ;

/* Statements */

statement
  : unbranched
  | arms %prec THEN      { $$ = $1->first; }
  | arms ELSE unbranched { $$ = $1->first; $1->last->other = $3; }
  ;

/* An `else if` chain recurses on the left, so its length takes no stack. Its arms are linked through `other`. */
arms
  : arm           { $$ = list_of(parser, $1); }
  | arms ELSE arm { $$ = $1; $$->last->other = $3; $$->last = $3; }
  ;

arm
  : IF '(' expression ')' statement { $$ = statement(parser, S::branch, $1->location, $3, $5); }
  ;

unbranched
  : simple
  | compound
  | SWITCH '(' expression ')' '{' statements '}'   { $$ = statement(parser, S::selection, $1->location, $3); $$->children = *$6; }
  | CASE expression ':'                            { $$ = statement(parser, S::label, $1->location, $2); }
  | DEFAULT ':'                                    { $$ = statement(parser, S::label, $1->location); }
  | WHILE '(' condition ')' statement              { $$ = $3; $$->location = $1->location; $$->body = $5; }
  | DO statement WHILE '(' expression ')' ';'      { $$ = statement(parser, S::do_loop, $1->location, $5, $2); }
  | FOR '(' simple for_condition ';' optional_expression ')' statement {
      $$ = $4;
      $$->location = $1->location;
      $$->other = $3;
      $$->step = $6;
      $$->body = $8;
    }
  | BREAK ';'                      { $$ = jump(parser, JumpKind::break_loop, $1); }
  | CONTINUE ';'                   { $$ = jump(parser, JumpKind::continue_loop, $1); }
  | DISCARD ';'                    { $$ = jump(parser, JumpKind::discard, $1); }
  | RETURN optional_expression ';' { $$ = jump(parser, JumpKind::return_from, $1, $2); }
  ;

simple
  : optional_expression ';' { $$ = statement(parser, S::expression, $1 ? $1->location : $2->location, $1); }
  | declaration             { $$ = statement(parser, S::declaration, $1->location); $$->declaration = $1; }
  ;

compound
  : '{' statements '}' { $$ = statement(parser, S::compound, $1->location); $$->children = *$2; }
  ;

statements
  : %empty               { $$ = parser.make(List<Statement>()); }
  | statements statement { $$ = $1; $$->append($2); }
  ;

/* Its value is the loop that it belongs to. */
condition
  : expression { $$ = statement(parser, S::loop, {}, $1); }
  | typed declarator '=' initializer {
      $2->initializer = $4;
      $$ = statement(parser, S::loop, {});
      $$->declaration = with($1, $2);
    }
  ;

for_condition
  : %empty { $$ = statement(parser, S::loop, {}); }
  | condition
  ;

%%

static int yyreport_syntax_error(const yypcontext_t* context, Parser& parser) {
  /* A long list of what could have come is no help. */
  constexpr int most = 3;
  yysymbol_kind_t kinds[most];
  const int count = yypcontext_expected_tokens(context, kinds, most);
  std::string expected;
  for (int index = 0; index < count; ++index) expected += (index ? " or " : "") + std::string(yysymbol_name(kinds[index]));
  parser.syntax_error(expected);
}
