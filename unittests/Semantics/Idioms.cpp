//===- Idioms.cpp - Terms that compilers recognise ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each idiom comes with its near misses: another predicate, another constant.
// Operands stand in braces, which fix the order in which they draw from the
// seed.
//
//===----------------------------------------------------------------------===//

#include "Semantics/Idioms.h"
#include "Semantics/Edges.h"

using namespace vyre::test;

namespace {

class Idioms {
public:
  Idioms(TermMaker &maker, Random &random, Sort sort, std::vector<Term> &terms)
      : maker(maker), random(random), sort(sort), terms(terms) {}

  void addAll() {
    addSelections();
    if (sort.isFloat())
      return addFloatIdioms();
    addShifts();
    addBitTricks();
    addOverflowTests();
    addDivisions();
    if (sort != sorts::index)
      addCasts();
  }

private:
  using Names = std::initializer_list<const char *>;

  void add(std::initializer_list<Term> some) {
    terms.insert(terms.end(), some);
  }
  Term number(uint64_t bits) { return maker.makeConstant(sort, bits); }
  Term real(double value) { return number(sort.fromNumber(value)); }
  Term any() { return number(pickBits(random, sort)); }
  Term oneOf(std::initializer_list<Term> some) {
    return random.oneOf<Term>(some);
  }

  Term make(const std::string &name, const std::vector<Term> &inputs,
            Sort result, unsigned variant = 0) {
    const Reference *found = findReference("arith." + name);
    Instance instance{
        found ? found : findReference("math." + name), {}, result, variant};
    for (const Term &input : inputs)
      instance.operands.push_back(input->result);
    return maker.makeOp(instance, inputs);
  }
  Term op(const std::string &name, const std::vector<Term> &inputs) {
    return make(name, inputs, inputs.back()->result);
  }
  Term anyOp(Names names, const std::vector<Term> &inputs) {
    return op(random.oneOf<const char *>(names), inputs);
  }
  Term cast(Names names, const Term &input, Sort to) {
    return make(random.oneOf<const char *>(names), {input}, to);
  }
  Term extend(const Term &input, Sort to) {
    if (input->result == to)
      return input;
    return to == sorts::index ? cast({"index_cast", "index_castui"}, input, to)
                              : cast({"extui", "extsi"}, input, to);
  }
  Term compare(const std::vector<Term> &inputs) {
    bool isFloat = inputs[0]->result.isFloat();
    return make(isFloat ? "cmpf" : "cmpi", inputs, sorts::i1,
                random.below(isFloat ? 16 : 10));
  }
  Term equate(const std::vector<Term> &inputs) {
    return make("cmpi", inputs, sorts::i1, random.below(2));
  }
  Term logic(const std::vector<Term> &inputs) {
    return anyOp({"andi", "ori", "xori"}, inputs);
  }
  Term shift(const std::vector<Term> &inputs) {
    return anyOp({"shli", "shrui", "shrsi"}, inputs);
  }
  Sort pickInteger(unsigned least, unsigned most) {
    std::vector<Sort> suitable;
    for (Sort each : maker.getSorts())
      if (each.kind == Sort::Integer && each.width >= least &&
          each.width <= most)
        suitable.push_back(each);
    return random.among(suitable);
  }

  /// Minima, maxima, clamps, magnitudes and three-way comparisons.
  void addSelections() {
    Term c = any(), d = any(), zero = number(0);
    Term minus = sort.isFloat() ? op("negf", {x}) : op("subi", {zero, x});
    for (const Term &other : {y, c, zero}) {
      Term least = op("select", {compare({x, other}), x, other});
      add({least, op("select", {compare({x, other}), other, x}),
           op("select", {compare({least, d}), least, d}),
           op("select", {compare({x, other}), c,
                         op("select", {compare({x, other}), zero, d})}),
           logic({compare({x, other}), compare({x, d})}),
           logic({compare({x, other}), compare({z, other})})});
    }
    add({op("select", {compare({x, zero}), minus, x}),
         op("select", {compare({x, zero}), x, minus}),
         op("select", {compare({x, c}), x, number(c->literal + 1)}),
         op("select", {compare({x, zero}), x, number(sort.signBit())})});
  }

  Term rotate(const Term &value, const Term &low, const Term &by) {
    Term rest = op("subi", {number(sort.width), by});
    return anyOp({"ori", "ori", "xori", "addi"},
                 {op("shli", {value, by}), op("shrui", {low, rest})});
  }

  void addShifts() {
    uint64_t k = random.below(sort.width), last = sort.width - 1;
    Term by = number(k), mask = number(std::bit_floor(sort.width) - 1);
    auto inRange = [&](const Term &amount) {
      return op("ori", {op("andi", {amount, mask}), number(1)});
    };
    Term masked = op("andi", {y, number(last)});
    Term negated = op("andi", {op("subi", {number(0), y}), number(last)});
    add({rotate(x, x, y), rotate(x, x, by), rotate(x, z, y), rotate(x, z, by),
         rotate(x, x, inRange(y)),
         rotate(x, x, op("remui", {y, number(sort.width)})),
         op("ori", {op("shli", {x, masked}), op("shrui", {x, negated})}),
         equate(
             {rotate(x, x, inRange(y)), rotate(z, z, inRange(variable(sort)))}),
         equate({rotate(x, x, by), oneOf({x, any()})}), shift({x, masked}),
         shift({shift({x, by}), by}), shift({shift({x, y}), y}),
         op("select",
            {compare({y, number(sort.width)}), shift({x, y}), number(0)}),
         compare({shift({x, by}), any()}), compare({shift({any(), x}), any()}),
         op("andi", {shift({x, by}), any()}),
         shift({op("andi", {x, any()}), by}),
         equate({op("andi", {x, op("shli", {number(1), y})}), number(0)}),
         op("andi", {x, op("subi", {op("shli", {number(1), y}), number(1)})})});
    // Whether the two ends of a number are equal.
    for (uint64_t amount : {k, uint64_t(sort.width / 2), last / 8 * 8})
      add({equate({op("shli", {x, number(amount)}),
                   op("andi", {x, number(sort.mask() << amount)})}),
           equate({op("shrui", {x, number(amount)}),
                   op("andi", {x, number(sort.mask() >> amount)})})});
    if (sort.width % 8 != 0 || sort.width == 8)
      return;
    Term swapped = number(0);
    for (unsigned bit = 0; bit < sort.width; bit += 8) {
      Term byte = op("andi", {op("shrui", {x, number(bit)}), number(255)});
      swapped =
          op("ori", {swapped, op("shli", {byte, number(last - 7 - bit)})});
    }
    add({swapped});
  }

  void addBitTricks() {
    Term sign = op("shrsi", {x, number(sort.width - 1)});
    Term less = op("subi", {x, number(1)}), ones = number(sort.mask());
    Term count = anyOp({"ctlz", "cttz", "ctpop"}, {x});
    add({op("subi", {op("xori", {x, sign}), sign}),
         op("xori", {op("addi", {x, sign}), sign}), logic({x, less}),
         logic({x, op("subi", {number(0), x})}),
         equate({logic({x, less}), number(0)}),
         op("ctpop", {op("andi", {op("xori", {x, ones}), less})}),
         compare({count, number(random.below(sort.width + 2))}),
         op("subi", {number(sort.width - random.below(2)), count}),
         op("select", {equate({x, number(0)}),
                       oneOf({number(sort.width), ones, number(0)}), count}),
         op("ori",
            {op("andi", {x, y}), op("andi", {z, op("xori", {y, ones})})}),
         logic({logic({x, y}), logic({x, z})}),
         op("addi",
            {op("andi", {x, y}), shift({op("xori", {x, y}), number(1)})}),
         op("subi", {anyOp({"maxui", "maxsi"}, {x, y}),
                     anyOp({"minui", "minsi"}, {x, y})}),
         op("subi",
            {extend(compare({x, y}), sort), extend(compare({x, y}), sort)}),
         anyOp({"addi", "subi", "muli", "andi"},
               {z, extend(compare({x, y}), sort)})});
  }

  void addOverflowTests() {
    Term sum = op("addi", {x, y}), difference = op("subi", {x, y}), c = any();
    Term twice =
        anyOp({"addi", "subi", "muli"},
              {anyOp({"addi", "subi", "muli"}, {x, c}), oneOf({c, any()})});
    add({compare({sum, x}), compare({difference, x}), compare({x, twice}),
         compare({op("addi", {x, c}), any()}),
         compare({op("muli", {x, c}), op("muli", {y, c})}),
         compare({difference, number(0)}),
         op("select", {compare({sum, x}), number(sort.mask()), sum}),
         op("select", {compare({x, y}), difference, number(0)}),
         op("addi", {op("muli", {x, y}), z}),
         op("select", {make("addui_extended", {x, y}, sorts::i1, 1), z,
                       op("addui_extended", {x, y})})});
    for (const char *name : {"mului_extended", "mulsi_extended"})
      for (const Term &other : {y, c})
        add({op("xori",
                {make(name, {x, other}, sort, 1), op(name, {x, other})})});
  }

  void addDivisions() {
    Names divisions = {"divui", "divsi", "ceildivui", "ceildivsi",
                       "floordivsi"};
    for (const Term &divisor : {y, any()}) {
      add({op("subi",
              {x, op("muli", {anyOp(divisions, {x, divisor}), divisor})}),
           anyOp(divisions, {op("muli", {x, divisor}), divisor}),
           equate({anyOp(divisions, {op("muli", {x, divisor}), divisor}), x}),
           op("addi", {anyOp(divisions, {x, divisor}),
                       anyOp({"remui", "remsi"}, {x, divisor})}),
           compare({anyOp(divisions, {x, divisor}), any()}),
           equate({anyOp({"remui", "remsi"}, {x, divisor}),
                   number(random.below(3))})});
    }
  }

  void addCasts() {
    Sort wide = pickInteger(sort.width, 64),
         narrow = pickInteger(1, sort.width);
    auto cut = [&](const Term &term, Sort to) {
      return term->result == to ? term : cast({"trunci"}, term, to);
    };
    auto limit = [&](uint64_t bits) { return maker.makeConstant(wide, bits); };
    Names arithmetic = {"addi",  "subi",  "muli",  "shli", "shrui",
                        "shrsi", "divui", "divsi", "remsi"};
    Term left = extend(x, wide), right = extend(y, wide);
    Term product = op("muli", {left, right}),
         by = number(random.below(sort.width));
    Term exact = anyOp({"addi", "subi"}, {left, right});
    Term index = extend(x, sorts::index);
    add({cut(anyOp(arithmetic, {left, right}), sort),
         cut(anyOp({"shrui", "shrsi"}, {product, limit(sort.width)}), sort),
         cut(shift({op("addi", {exact, limit(random.below(2))}), limit(1)}),
             sort),
         cut(op("minsi", {op("maxsi", {exact, limit(-sort.signBit())}),
                          limit(sort.signBit() - 1)}),
             sort),
         cut(op("minsi", {op("maxsi", {exact, limit(0)}), limit(sort.mask())}),
             sort),
         compare({left, right}), compare({product, limit(sort.mask())}),
         compare({left, limit(pickBits(random, wide))}),
         extend(anyOp(arithmetic, {x, by}), wide),
         extend(op("shli", {x, number(sort.width - 1)}), wide),
         op("addi", {product, variable(wide)}),
         equate({extend(cut(x, narrow), sort), x}),
         extend(cut(shift({x, by}), narrow), wide),
         compare({cut(cut(left, sort), narrow),
                  maker.makeConstant(narrow, pickBits(random, narrow))}),
         compare({cut(cut(variable(wide), sort), narrow),
                  maker.makeConstant(narrow, 5)}),
         extend(cast({"index_cast", "index_castui"}, op("muli", {index, index}),
                     sort),
                sorts::index)});
  }

  void addFloatIdioms() {
    Sort other = sort == sorts::f32 ? sorts::f64 : sorts::f32;
    if (sort.isHalf() && random.percent(50))
      other = sorts::f64;
    Sort bits = Sort::integer(sort.width), whole = pickInteger(1, 64);
    auto resize = [&](const Term &term, Sort to) {
      return cast({to.width > term->result.width ? "extf" : "truncf"}, term,
                  to);
    };
    auto convert = [&](const Term &term, Sort to) {
      return to.isFloat() ? cast({"sitofp", "uitofp"}, term, to)
                          : cast({"fptosi", "fptoui"}, term, to);
    };
    Names arithmetic = {"addf", "subf", "mulf", "divf"};
    Names extremes = {"minnumf", "maxnumf", "minimumf", "maximumf"};
    Names roundings = {"ceil", "floor", "round", "roundeven", "trunc", "sqrt"};
    Term product = op("mulf", {x, y}), n = variable(whole);
    Term flipped = logic({cast({"bitcast"}, x, bits),
                          constant(bits, bits.signBit() - random.below(2))});
    add({op("addf", {product, z}),
         op("subf", {z, product}),
         op("subf", {product, op("mulf", {y, x})}),
         op("fma", {x, y, op("negf", {product})}),
         op("negf", {op("fma", {x, y, z})}),
         op("fma", {op("negf", {x}), y, op("negf", {z})}),
         op("negf", {anyOp(arithmetic, {x, oneOf({y, real(0), any()})})}),
         anyOp(arithmetic, {op("negf", {x}), op("negf", {y})}),
         op("divf", {real(1), op("sqrt", {x})}),
         op("sqrt", {op("mulf", {x, x})}),
         op("subf", {op("addf", {x, y}), y}),
         op("subf", {x, anyOp(roundings, {x})}),
         anyOp(extremes, {anyOp(extremes, {x, real(0)}), real(1)}),
         anyOp(extremes, {anyOp(extremes, {x, y}), x}),
         anyOp(extremes, {op("negf", {x}), op("negf", {y})}),
         compare({op("absf", {x}), oneOf({real(INFINITY), real(0), any()})}),
         compare({op("subf", {x, y}), real(0)}),
         compare({anyOp(roundings, {x}), x}),
         compare({resize(x, other), constant(other, pickBits(random, other))}),
         compare({convert(n, sort), any()}),
         cast({"bitcast"}, flipped, sort),
         op("mulf", {x, convert(compare({x, y}), sort)}),
         op("mulf", {x, op("select", {compare({y, z}), real(1), real(-1)})}),
         op("addf", {x, op("select", {compare({y, z}), y, real(0)})}),
         resize(anyOp(arithmetic, {resize(x, other), resize(y, other)}), sort),
         resize(anyOp(roundings, {resize(x, other)}), sort),
         resize(convert(n, sort), other),
         convert(convert(x, whole), sort),
         convert(anyOp(roundings, {x}), whole),
         convert(anyOp(extremes, {anyOp(extremes, {x, real(0)}), real(255)}),
                 whole),
         anyOp(arithmetic,
               {convert(n, sort),
                oneOf({convert(variable(whole), sort), any(), real(-1)})})});
  }

  TermMaker &maker;
  Random &random;
  Sort sort;
  std::vector<Term> &terms;
  Term x = variable(sort), y = variable(sort), z = variable(sort);
};

} // namespace

void vyre::test::addIdioms(TermMaker &maker, Random &random, Sort sort,
                           std::vector<Term> &terms) {
  Idioms(maker, random, sort, terms).addAll();
}
