//! Random programs on small matrices, in which old values are often read after a write.

use fastrand::Rng;
use proptest::prelude::*;
use sparsescope::words::join;

/// The text of a function that returns a few of its tensors.
pub fn program() -> impl Strategy<Value = String> {
    any::<u64>().prop_map(|seed| {
        let mut f = Function { rng: Rng::with_seed(seed), lines: Vec::new(), scope: Vec::new() };
        f.scope.push(Matrix { name: "%t".to_owned(), sizes: [4, 4] });
        f.ops(8, 2);
        let mut results = vec![f.scope[f.scope.len() - 1].clone()];
        results.extend((0..f.rng.u8(..3)).map(|_| f.any()).collect::<Vec<_>>());
        let types = join(results.iter().map(Matrix::ty), ", ");
        let indices = (0..4).map(|n| format!("%c{n} = arith.constant {n} : index"));
        format!(
            "func.func @main(%t: tensor<4x4xi32>) -> ({types}) {{\n{}\nreturn {} : {types}\n}}",
            join(indices.chain(f.lines), "\n"),
            join(results.iter().map(|it| &it.name), ", "),
        )
    })
}

#[derive(Clone)]
struct Matrix {
    name: String,
    sizes: [u64; 2],
}

impl Matrix {
    fn ty(&self) -> String {
        format!("tensor<{}xi32>", join(self.sizes, "x"))
    }

    fn typed(&self) -> String {
        format!("{} : {}", self.name, self.ty())
    }
}

struct Function {
    rng: Rng,
    lines: Vec<String>,
    scope: Vec<Matrix>,
}

impl Function {
    fn ops(&mut self, most: u8, depth: u8) {
        for _ in 0..self.rng.u8(1..=most) {
            let made = self.op(depth);
            self.scope.push(made);
        }
    }

    fn op(&mut self, depth: u8) -> Matrix {
        let t = self.any();
        let (name, ty, typed) = (&t.name, t.ty(), t.typed());
        let text = match self.rng.u8(..if depth > 0 { 11 } else { 9 }) {
            0 => format!("arith.constant dense<{}> : {ty}", self.rng.u8(20..99)),
            1 => format!("bufferization.alloc_tensor() copy({name}) : {ty}"),
            2 => format!("linalg.fill ins({} : i32) outs({typed}) -> {ty}", self.element()),
            3 | 4 => {
                format!("tensor.insert {} into {name}{} : {ty}", self.element(), self.cell(&t))
            }
            5 => {
                let [a, b] = [(); 2].map(|()| self.any_with(|it| it.sizes == t.sizes).name);
                format!("linalg.add ins({a}, {b} : {ty}, {ty}) outs({typed}) -> {ty}")
            }
            6 => return self.extract(&t).0,
            7 => {
                let small = self.any_with(|it| (0..2).all(|dim| it.sizes[dim] <= t.sizes[dim]));
                let slice = self.slice(&t, small.sizes);
                format!(
                    "tensor.insert_slice {} into {name}{slice} : {} into {ty}",
                    small.name,
                    small.ty()
                )
            }
            8 => {
                let (small, slice) = self.extract(&t);
                let (x, cell, tile) = (self.element(), self.cell(&small), small.ty());
                let new =
                    self.emit(format!("tensor.insert {x} into {}{cell} : {tile}", small.name));
                self.scope.push(small);
                format!("tensor.insert_slice {new} into {name}{slice} : {tile} into {ty}")
            }
            9 => {
                let n = self.lines.len();
                let made = self.emit(format!(
                    "scf.for %i{n} = %c0 to %c3 step %c1 iter_args(%a{n} = {name}) -> {ty} {{"
                ));
                self.region(&Matrix { name: format!("%a{n}"), ..t }, depth, "}");
                return Matrix { name: made, ..t };
            }
            _ => {
                let condition = format!("arith.constant {}", self.rng.bool());
                let condition = self.emit(condition);
                let made = self.emit(format!("scf.if {condition} -> {ty} {{"));
                ["} else {", "}"].into_iter().for_each(|end| self.region(&t, depth, end));
                return Matrix { name: made, ..t };
            }
        };
        Matrix { name: self.emit(text), ..t }
    }

    /// A few ops that can use `given`, and a yield of something of its shape.
    fn region(&mut self, given: &Matrix, depth: u8, end: &str) {
        let outer = self.scope.len();
        self.scope.push(given.clone());
        self.ops(3, depth - 1);
        let yielded = self.any_with(|it| it.sizes == given.sizes);
        self.lines.extend([format!("scf.yield {}", yielded.typed()), end.to_owned()]);
        self.scope.truncate(outer);
    }

    fn extract(&mut self, t: &Matrix) -> (Matrix, String) {
        let sizes = t.sizes.map(|size| self.rng.u64(1..=size));
        let (slice, mut small) = (self.slice(t, sizes), Matrix { name: String::new(), sizes });
        let text = format!("tensor.extract_slice {}{slice} : {} to {}", t.name, t.ty(), small.ty());
        small.name = self.emit(text);
        (small, slice)
    }

    fn slice(&mut self, t: &Matrix, sizes: [u64; 2]) -> String {
        let [(i, down), (j, across)] = [0, 1].map(|dim| {
            let (last, hops) = (t.sizes[dim] - 1, sizes[dim] - 1);
            let stride = self.rng.u64(1..=last.checked_div(hops).unwrap_or(1));
            (self.rng.u64(..=last - hops * stride), stride)
        });
        format!("[{i}, {j}] [{}] [{down}, {across}]", join(sizes, ", "))
    }

    fn cell(&mut self, t: &Matrix) -> String {
        format!("[%c{}, %c{}]", self.rng.u64(..t.sizes[0]), self.rng.u64(..t.sizes[1]))
    }

    fn element(&mut self) -> String {
        let t = self.any();
        let text = format!("tensor.extract {}{} : {}", t.name, self.cell(&t), t.ty());
        self.emit(text)
    }

    fn any(&mut self) -> Matrix {
        self.any_with(|_| true)
    }

    /// Later values are the likelier, so that writes form chains.
    fn any_with(&mut self, suits: impl Fn(&Matrix) -> bool) -> Matrix {
        let suitable: Vec<_> = self.scope.iter().filter(|it| suits(it)).collect();
        suitable[self.rng.usize(..suitable.len()).max(self.rng.usize(..suitable.len()))].clone()
    }

    fn emit(&mut self, op: String) -> String {
        let name = format!("%v{}", self.lines.len());
        self.lines.push(format!("{name} = {op}"));
        name
    }
}
