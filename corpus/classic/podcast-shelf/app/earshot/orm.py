from sqlalchemy import ForeignKey, create_engine
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship, scoped_session, sessionmaker

work = scoped_session(sessionmaker())


class Numbered(DeclarativeBase):
    id: Mapped[int] = mapped_column(primary_key=True)


class Show(Numbered):
    __tablename__ = "shows"

    feed: Mapped[str] = mapped_column(unique=True)
    title: Mapped[str]
    artwork: Mapped[str]
    episodes: Mapped[list["Episode"]] = relationship(back_populates="show")


class Episode(Numbered):
    __tablename__ = "episodes"

    show_id: Mapped[int] = mapped_column(ForeignKey("shows.id"))
    title: Mapped[str]
    notes: Mapped[str]
    audio: Mapped[str]
    show: Mapped[Show] = relationship(back_populates="episodes")


def attach(folder: str) -> None:
    engine = create_engine(f"sqlite:///{folder}/earshot.db")
    Numbered.metadata.create_all(engine)
    work.configure(bind=engine)
    if work.get(Show, 1) is None:
        opener = Episode(
            title="Why bells are tuned flat",
            notes="<p>A morning at the foundry, with <em>five</em> notes in every bell.</p>",
            audio="http://belfry.example/audio/1.mp3",
        )
        site = "http://belfry.example"
        work.add(Show(feed=f"{site}/rss", title="From the Belfry", artwork=f"{site}/cover.gif", episodes=[opener]))
        work.commit()
    work.remove()
