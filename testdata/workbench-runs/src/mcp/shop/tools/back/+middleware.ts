export default (_props: MiddlewareProps, next: Next) => next();
