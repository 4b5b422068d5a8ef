// Variable elimination, planned once and run many times.
//
// Each step multiplies two tables and sums out what no other table has. The steps give the total
// weight. Run backward, they give its derivative in each wanted variable's weights, and so beliefs.

const SAFE_TOTAL = 1e-200; // Below this, products may have underflowed.
const TINY = 1e-12;
const PARTNERS_TRIED = 6;
let cells = new Float64Array(0); // Shared by all plans. The first holds 1.

/** A leaf is {scope, isWanted}. Variables with `states[v] >= 0` are cut out of every leaf. */
export class Plan {
  constructor(sizes, leaves, states, ranks) {
    Object.assign(this, { sizes, steps: [], length: 1, cost: 0, holders: new Map() });
    this.leaves = leaves.map(({ scope, isWanted }) => {
      const free = scope.filter((v) => states[v] < 0);
      return Object.assign(this.table(free, isWanted), { whole: scope });
    });
    const unit = { scope: [], size: 1, at: 0 };
    const totals = this.leaves.filter((leaf) => !leaf.scope.length);
    for (const variable of [...this.holders.keys()].sort((a, b) => ranks[a] - ranks[b])) {
      const bucket = [...this.holders.get(variable)].sort((a, b) => a.size - b.size);
      while (this.holders.get(variable).size) {
        const first = bucket.shift();
        const product = this.multiply(first, this.takePartner(first, bucket) ?? unit);
        const place = bucket.findIndex((each) => each.size >= product.size);
        bucket.splice(place < 0 ? bucket.length : place, 0, product);
        if (!product.scope.length) totals.push(product);
      }
    }
    this.root = totals.reduce((a, b) => this.multiply(a, b), unit);
  }

  /** The combinations of these variables, from the `first` on. */
  count(scope, first = 0) {
    let product = 1;
    for (let at = first; at < scope.length; at++) product *= this.sizes[scope[at]];
    return product;
  }

  /** A wanted table is followed by its derivatives. */
  table(scope, isWanted) {
    const table = { scope, isWanted, size: this.count(scope), at: this.length };
    this.length += table.size * (isWanted ? 2 : 1);
    for (const v of scope) this.holders.set(v, (this.holders.get(v) ?? new Set()).add(table));
    return table;
  }

  takePartner(table, bucket) {
    const joint = (other) => other.size * this.count(missing(table.scope, other.scope));
    const costs = bucket.slice(0, PARTNERS_TRIED).map(joint);
    return bucket.splice(costs.indexOf(Math.min(...costs)), 1)[0];
  }

  multiply(a, b) {
    const joint = [...missing(a.scope, b.scope), ...b.scope];
    for (const each of [a, b]) for (const v of each.scope) this.holders.get(v).delete(each);
    const kept = joint.filter((v) => this.holders.get(v).size);
    const out = this.table(kept, a.isWanted || b.isWanted);
    this.steps.push({ a, b, out, joint });
    this.cost += this.count(joint);
    return out;
  }

  /** For each combination of `walked`, its place in a table over `scope`. */
  places(walked, scope) {
    const places = new Array(this.count(walked));
    places[0] = 0;
    let done = 1;
    for (let axis = walked.length - 1; axis >= 0; axis--) {
      const stride = this.stride(walked[axis], scope);
      const end = done * this.sizes[walked[axis]];
      for (let at = done; at < end; at++) places[at] = places[at - done] + stride;
      done = end;
    }
    return places;
  }

  stride(variable, scope) {
    const axis = scope.indexOf(variable);
    return axis < 0 ? 0 : this.count(scope, axis + 1);
  }

  /** Two short lists of places for each table stand for one long one. */
  index() {
    for (const leaf of this.leaves) {
      const isWhole = leaf.scope.length === leaf.whole.length && !leaf.isWanted;
      leaf.places = isWhole ? null : this.places(leaf.scope, leaf.whole);
      leaf.fixed = missing(leaf.whole, leaf.scope).map((v) => [v, this.stride(v, leaf.whole)]);
    }
    for (const step of this.steps) {
      const { joint } = step;
      const longest = Math.max(32, Math.sqrt(this.count(joint)));
      const cut = joint.findIndex((_, at) => this.count(joint, at + 1) < longest);
      const [outer, inner] = [joint.slice(0, cut), joint.slice(cut)];
      step.walks = [step.out, step.a, step.b].map((table) => ({
        outer: this.places(outer, table.scope),
        inner: this.places(inner, table.scope),
      }));
    }
    this.holders = null;
  }

  /** The log of the total weight. `tables` has the numbers of each leaf. */
  forward(tables, states) {
    if (this.holders) this.index();
    if (cells.length < this.length) cells = new Float64Array(this.length);
    const total = this.collect(tables, states, false);
    const isSafe = Math.min(total, 1 / total, this.leastProduct()) > SAFE_TOTAL;
    return isSafe ? Math.log(total) : this.collect(tables, states, true);
  }

  /** Of the findings' tiny weights. One state's product can underflow while the total is large. */
  leastProduct() {
    let product = 1;
    for (const { at, size, fixed } of this.leaves) {
      if (!fixed.length) continue;
      let least = 1;
      for (let cell = at; cell < at + size; cell++) least = Math.min(least, cells[cell] || 1);
      if (least < TINY) product *= least;
    }
    return product;
  }

  collect(tables, states, inLogs) {
    this.inLogs = inLogs;
    cells.fill(inLogs ? -Infinity : 0, 0, this.length);
    cells[0] = inLogs ? 0 : 1;
    this.leaves.forEach(({ at, size, places, fixed }, leaf) => {
      const table = tables[leaf];
      let start = 0;
      for (const [variable, stride] of fixed) start += states[variable] * stride;
      for (let cell = 0; cell < size; cell++) {
        const value = table[places ? start + places[cell] : cell];
        cells[at + cell] = inLogs ? Math.log(value) : value;
      }
    });
    const add = inLogs ? addLogProducts : addProducts;
    for (const { out, a, b, walks } of this.steps) {
      add(out.at, walks[0], a.at, walks[1], b.at, walks[2]);
    }
    return cells[this.root.at];
  }

  /** Right after `forward`: the beliefs of each wanted leaf. */
  backward() {
    const add = this.inLogs ? addLogProducts : addProducts;
    if (this.root.isWanted) cells[this.root.at + 1] = cells[0];
    for (let step = this.steps.length - 1; step >= 0; step--) {
      const { out, a, b, walks } = this.steps[step];
      if (a.isWanted) add(a.at + a.size, walks[1], out.at + out.size, walks[0], b.at, walks[2]);
      if (b.isWanted) add(b.at + b.size, walks[2], out.at + out.size, walks[0], a.at, walks[1]);
    }
    return this.leaves.filter((leaf) => leaf.isWanted).map((leaf) => this.beliefsOf(leaf));
  }

  /** Each weight times its derivative, over the total. */
  beliefsOf({ at, size, places }) {
    const logTotal = cells[this.root.at];
    const weights = places.map((state) => {
      const [a, b] = [cells[at + state], cells[at + size + state]];
      if (!this.inLogs) return a * b;
      return a + b > -Infinity ? Math.exp(a + b - logTotal) || Number.MIN_VALUE : 0;
    });
    const total = sum(weights);
    return weights.map((each) => each / total);
  }

  /** Right after `forward`: draws all variables from the posterior, into `states`. */
  draw(states, random) {
    this.sums ??= this.steps.toReversed().flatMap(({ a, b, out, joint }) => {
      const summed = missing(joint, out.scope);
      const [first, second, sums] = [a, b, out].map(({ scope, at }) => ({
        at,
        places: this.places(summed, scope),
        strides: out.scope.map((v) => this.stride(v, scope)),
      }));
      return summed.length
        ? [{ known: out.scope, summed: summed.reverse(), first, second, out: sums }]
        : [];
    });
    for (const { known, summed, first, second, out } of this.sums) {
      let [x, y, total] = [first.at, second.at, out.at];
      for (let k = 0; k < known.length; k++) {
        x += states[known[k]] * first.strides[k];
        y += states[known[k]] * second.strides[k];
        total += states[known[k]] * out.strides[k];
      }
      let cell = -1;
      for (let left = random() * (1 - 1e-9); left >= 0 && cell + 1 < first.places.length; ) {
        cell++;
        const [a, b] = [cells[x + first.places[cell]], cells[y + second.places[cell]]];
        left -= this.inLogs ? Math.exp(a + b - cells[total]) : (a * b) / cells[total];
      }
      for (const variable of summed) {
        states[variable] = cell % this.sizes[variable];
        cell = Math.floor(cell / this.sizes[variable]);
      }
    }
  }
}

function addProducts(outAt, out, aAt, a, bAt, b) {
  const [all, outs, as, bs] = [cells, out.inner, a.inner, b.inner];
  for (let row = 0; row < out.outer.length; row++) {
    const o = outAt + out.outer[row];
    const x = aAt + a.outer[row];
    const y = bAt + b.outer[row];
    for (let at = 0; at < outs.length; at++) all[o + outs[at]] += all[x + as[at]] * all[y + bs[at]];
  }
}

function addLogProducts(outAt, out, aAt, a, bAt, b) {
  out.outer.forEach((start, row) => {
    out.inner.forEach((place, at) => {
      const term =
        cells[aAt + a.outer[row] + a.inner[at]] + cells[bAt + b.outer[row] + b.inner[at]];
      if (term === -Infinity) return;
      const old = cells[outAt + start + place];
      cells[outAt + start + place] =
        Math.max(old, term) + Math.log1p(Math.exp(-Math.abs(old - term)));
    });
  });
}

/** Ranks by the min-fill rule. Variables that are in no scope come first. */
export function minFillRanks(sizes, scopes) {
  const near = new Map();
  for (const scope of scopes) {
    for (const v of scope) near.set(v, new Set([...(near.get(v) ?? []), ...missing(scope, [v])]));
  }
  const score = (v) => {
    let fill = 0;
    for (const a of near.get(v)) {
      fill += Math.log(sizes[a]) / 100;
      const others = near.get(a);
      for (const b of near.get(v)) if (a < b && !others.has(b)) fill++;
    }
    return fill;
  };
  const scores = new Map([...near.keys()].map((v) => [v, score(v)]));
  const ranks = sizes.map(() => -1);
  for (let rank = 0; scores.size; rank++) {
    let [best, least] = [0, Infinity];
    scores.forEach((fill, v) => {
      if (fill < least) [best, least] = [v, fill];
    });
    ranks[best] = rank;
    scores.delete(best);
    for (const a of near.get(best)) {
      near.get(a).delete(best);
      for (const b of near.get(best)) if (a !== b) near.get(a).add(b);
    }
    for (const a of near.get(best)) scores.set(a, score(a));
  }
  return ranks;
}

function missing(variables, from) {
  return variables.filter((v) => !from.includes(v));
}

/** Every way to take one item of each list. The last list runs fastest. */
export function combinations(lists) {
  return lists.reduce(
    (rows, items) => rows.flatMap((row) => items.map((each) => [...row, each])),
    [[]],
  );
}

export function sum(numbers) {
  return numbers.reduce((a, b) => a + b, 0);
}
