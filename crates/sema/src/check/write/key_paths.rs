//! Key paths. One becomes a closure, or else an object that the library joins from closures for each of its links.

use itertools::Itertools;

use super::*;
use crate::model::visit::rewrite::{Rewriter, walk_expr};

/// Puts one local in the place of another.
struct Rename(LocalId, LocalId);

impl Rewriter for Rename {
    fn expr(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Local(local) if *local == self.0 => *local = self.1,
            _ => walk_expr(self, expr),
        }
    }
}

/// How a link's value is taken out to be changed, and put back.
#[derive(Clone, Copy)]
enum Opening {
    /// Through a getter and a setter. As in Swift, the value is not unique meanwhile.
    Copy,
    Move,
    /// The optional that the link unwraps is moved.
    Unwrap,
}

impl Opening {
    fn take(self, mut place: Expr) -> Expr {
        match (self, &mut place.kind) {
            (Opening::Move, _) => return moved(place),
            (Opening::Unwrap, ExprKind::Force(optional)) => **optional = moved(optional.take()),
            _ => {}
        }
        place
    }

    fn put_back(self, mut place: Expr, value: Expr) -> Expr {
        match (self, &mut place.kind) {
            (Opening::Move, _) => moved(place).assign(value),
            (Opening::Unwrap, ExprKind::Force(optional)) => {
                let wrapped = value.wrap(optional.ty, |it| ExprKind::Convert(Conversion::Wrap, it));
                optional.take().assign(wrapped)
            }
            _ => place.assign(value),
        }
    }
}

fn moved(place: Expr) -> Expr {
    let ty = place.ty;
    place.wrap(ty, |it| ExprKind::Convert(Conversion::Move, it))
}

/// What a link of a path is applied to. `None` for the root, and for what cannot be in a key path.
fn base_of(link: &mut Expr) -> Option<&mut Expr> {
    use ExprKind::*;
    match &mut link.kind {
        Field(base, _) | TupleElement(base, _) | Force(base) | Bind(base) | Chain(base) | Convert(_, base) => {
            Some(base)
        }
        Accessor(access) => access.base.as_mut(),
        _ => None,
    }
}

impl Checker<'_> {
    /// `write` builds the path over the local `subject`.
    pub(super) fn write_key_path(
        &mut self,
        id: KeyPathId,
        subject: LocalId,
        write: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let (program, KeyPath { ty, root, is_chained, span, .. }) = (self.program, &self.system.key_paths[id]);
        let (ty, root, is_chained, span) = (self.solver.resolve(*ty), self.solver.resolve(*root), *is_chained, *span);
        self.local_mut(subject).ty = root;
        let (mut path, _) = self.in_frame(Frame::new(FrameKind::Closure, Type::VOID), write);
        let mut indices = Vec::new();
        if !self.take_indices(&mut path, subject, &mut indices) {
            return self.error(span, "a key path can only name instance properties and subscripts");
        }
        if let Some(function) = program.as_function(ty) {
            let value = path.converted(function.result);
            return Expr { span, ..self.getter(subject, value, indices) }.converted(ty);
        }
        let value = path.ty;
        let (object, capability) =
            if is_chained { self.link_object(path, subject, Capability::Read) } else { self.joined_links(path) };
        let own = capability.to_type(program, root, value);
        if capability < Capability::of_type(program, ty) {
            let (own, ty) = (program.display_type(own), program.display_type(ty));
            return self.error(span, format!("a value of type '{own}' cannot be used as '{ty}'"));
        }
        indices.into_iter().rev().fold(object.converted(ty), |body, (local, value)| {
            let pattern = Box::new(Pattern { kind: PatternKind::Bind(local), ty: value.ty, span });
            Expr::new(ExprKind::Let { pattern, value: Box::new(value), body: Box::new(body) }, ty, span)
        })
    }

    pub(super) fn write_forwarded(&mut self, id: KeyPathId) -> Expr {
        let KeyPath { root, ref links, span, .. } = self.system.key_paths[id];
        let (member, subject) = (links[0], self.temporary(root, span));
        self.write_key_path(id, subject, |this| {
            this.write_use(member, Some(this.read_local(subject, span)), Vec::new())
        })
    }

    /// Replaces each index by a local, since it is evaluated when the key path is made. False if it is no valid path.
    fn take_indices(&mut self, path: &mut Expr, subject: LocalId, taken: &mut Vec<(LocalId, Expr)>) -> bool {
        let Some(base) = base_of(path) else { return matches!(path.kind, ExprKind::Local(it) if it == subject) };
        let is_valid = self.take_indices(base, subject, taken);
        if let ExprKind::Accessor(access) = &mut path.kind {
            for index in access.indices.iter_mut().map(Argument::expr_mut) {
                let local = self.temporary(index.ty, index.span);
                taken.push((local, std::mem::replace(index, self.read_local(local, index.span))));
            }
        }
        is_valid
    }

    /// A `KeyPath` of the whole path, which has no `?`.
    fn joined_links(&mut self, mut path: Expr) -> (Expr, Capability) {
        let (value, span) = (path.ty, path.span);
        let mut base = &mut path;
        // A conversion goes with the link that needs it.
        while let Some(is_link) = base_of(base).map(|it| !matches!(it.kind, ExprKind::Convert(..))) {
            base = base_of(base).expect("it has one");
            if is_link {
                break;
            }
        }
        let middle = base.ty;
        let subject = self.temporary(middle, span);
        let prefix = std::mem::replace(base, self.read_local(subject, span));
        let capability = [(false, Capability::WriteThrough), (true, Capability::Write)].into_iter().find(|it| {
            self.local_mut(subject).is_mutable = it.0;
            self.is_mutable(&path)
        });
        let (last, own) = self.link_object(path, subject, capability.map_or(Capability::Read, |it| it.1));
        if matches!(prefix.kind, ExprKind::Local(_)) {
            return (last, own);
        }
        let (first, earlier) = self.joined_links(prefix);
        let root = self.program.kind(first.ty).parts().first().copied().unwrap_or(Type::ERROR);
        let ty = Capability::Read.to_type(self.program, root, value);
        (self.call_prelude("_joinKeyPaths", vec![root, middle, value], vec![first, last], ty), earlier.then(own))
    }

    /// A `KeyPath` of a place over `subject`, which the library does not look into.
    fn link_object(&mut self, mut place: Expr, subject: LocalId, capability: Capability) -> (Expr, Capability) {
        let (program, root, value, span) = (self.program, self.local(subject).ty, place.ty, place.span);
        let (mut name, mut indices) = (String::new(), Vec::new());
        self.describe_links(&mut place, &mut name, &mut indices);
        let hashable = program.known_type(Known::AnyHashable, &[]);
        let indices = indices.into_iter().map(|index| self.coerce(index, hashable)).collect();
        let part = self.stored_part(&place);
        let mut args = vec![
            Expr::new(ExprKind::String(name.into()), program.string_type(), span),
            Expr::new(ExprKind::Array(indices), program.known_type(Known::Array, &[hashable]), span),
            Expr::new(ExprKind::Integer(part.map_or(-1, |it| it as i128)), program.known_type(Known::Int, &[]), span),
        ];
        args.push(self.link_closure(&place, subject, None, |_, place| Block::returning(place)));
        if capability != Capability::Read {
            let opening = self.opening(&place);
            let statement = |expr| Block::of([StmtKind::Expr(expr)], span);
            let set = |mut new: Vec<Expr>, place: Expr| statement(place.assign(new.remove(0)));
            args.push(self.link_closure(&place, subject, Some(&[value]), set));
            args.push(self.link_closure(&place, subject, Some(&[]), |_, place| Block::returning(opening.take(place))));
            let put_back = |mut new: Vec<Expr>, place| statement(opening.put_back(place, new.remove(0)));
            args.push(self.link_closure(&place, subject, Some(&[value]), put_back));
            args.push(Expr::new(ExprKind::Bool(capability == Capability::WriteThrough), program.bool_type(), span));
        }
        let maker = if capability == Capability::Read { "_readOnlyKeyPath" } else { "_writableKeyPath" };
        (self.call_prelude(maker, vec![root, value], args, Capability::Read.to_type(program, root, value)), capability)
    }

    /// A closure that takes the root of `place`. With `others`, it takes that `inout`, and then those. It gives the
    /// place's type unless it takes more than the root.
    fn link_closure(
        &mut self,
        place: &Expr,
        subject: LocalId,
        others: Option<&[Type]>,
        body: impl FnOnce(Vec<Expr>, Expr) -> Block,
    ) -> Expr {
        let (mut place, span) = (place.clone(), place.span);
        let mut types = vec![ParamType { is_inout: others.is_some(), ..ParamType::plain(self.local(subject).ty) }];
        types.extend(others.into_iter().flatten().map(|&ty| ParamType::plain(ty)));
        let params = self.thunk_params(&types, span);
        Rename(subject, params[0]).expr(&mut place);
        let ty = self.program.function_of(types, if params.len() == 1 { place.ty } else { Type::VOID }, false);
        let block = body(self.spread(&params[1..], false, span), place);
        self.closure_expr(ClosureKind::Thunk, ty, params, block, Vec::new())
    }

    fn getter(&mut self, subject: LocalId, value: Expr, captures: Vec<(LocalId, Expr)>) -> Expr {
        let mut closure = self.link_closure(&value, subject, None, |_, value| Block::returning(value));
        if let ExprKind::Closure { capture_list, .. } = &mut closure.kind {
            *capture_list = captures;
        }
        closure
    }

    /// What tells the path from others of its type: its spelling, and its indices.
    fn describe_links(&self, path: &mut Expr, name: &mut String, indices: &mut Vec<Expr>) {
        let program = self.program;
        base_of(path).into_iter().for_each(|base| self.describe_links(base, name, indices));
        *name += &match &path.kind {
            ExprKind::Accessor(access) if program.var(access.storage.var).is_subscript() => {
                indices.extend(access.indices.iter().map(|index| index.expr().clone()));
                let params = program.entity_signature(Entity::Var(access.storage.var)).params.iter();
                let spell =
                    |it: &Param| format!("{}: {}", it.label.map_or("_", Name::as_str), program.display_type(it.ty));
                format!(".subscript({})", params.map(spell).join(", "))
            }
            ExprKind::Accessor(access) => format!(".{}", program.var(access.storage.var).name),
            ExprKind::Field(_, var) => format!(".{}", program.var(*var).name),
            ExprKind::TupleElement(_, index) => format!(".{index}"),
            ExprKind::Force(_) => "!".to_owned(),
            ExprKind::Bind(_) => "?".to_owned(),
            _ => String::new(),
        };
    }

    fn opening(&self, place: &Expr) -> Opening {
        let program = self.program;
        match place.kind {
            ExprKind::Force(ref optional) if matches!(optional.kind, ExprKind::Local(_)) => Opening::Unwrap,
            ExprKind::Field(ref base, var)
                if program.is_class(base.ty)
                    && program.var(var).strength == Strength::Strong
                    && !program.is_overridable(Entity::Var(var)) =>
            {
                program.moved_by_key_paths.borrow_mut().insert(var);
                Opening::Move
            }
            ExprKind::Local(_) => Opening::Move,
            _ if self.stored_part(place).is_some() => Opening::Move,
            _ => Opening::Copy,
        }
    }

    /// Which part of its root the place is, if that is a struct or a tuple which simply holds it.
    fn stored_part(&self, place: &Expr) -> Option<usize> {
        let program = self.program;
        match &place.kind {
            ExprKind::TupleElement(_, index) => Some(*index),
            ExprKind::Field(base, var)
                if !program.is_class(base.ty) && program.var(*var).strength == Strength::Strong =>
            {
                program.fields(program.var(*var).owner?).iter().position(|field| field == var)
            }
            _ => None,
        }
    }
}
